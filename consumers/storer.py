"""Stores one batch in the background while the caller reads and labels the next."""

from collections import Counter
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import Self

from consumers.pipeline import Pipeline
from db.writer import Batch
from stream.events import Event
from stream.life import Life
from stream.patience import patiently


class Storer:
    """Also the `Sink` of a producer that has no broker."""

    def __init__(self, pipeline: Pipeline, life: Life | None = None) -> None:
        self._pipeline = pipeline
        self._life = life
        self._thread = ThreadPoolExecutor(1, "storer")
        self._storing: Future[Counter[str]] | None = None
        self._totals: Counter[str] = Counter()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        if failure and self._life:
            self._life.stop()  # or the thread would go on waiting out an outage
        self._thread.shutdown()

    def send(self, events: Sequence[Event]) -> None:
        self.start(self._pipeline.label(events))

    def start(self, batch: Batch) -> None:
        """Blocks until the batch before is stored."""
        self.flush()
        self._storing = self._thread.submit(
            patiently, lambda: self._pipeline.store(batch), self._life
        )

    def is_busy(self, patience: float) -> bool:
        """Whether the batch is still being stored after up to `patience` seconds."""
        return self._storing is not None and not wait([self._storing], patience).done

    def flush(self) -> None:
        if self._storing is not None:
            self._totals.update(self._storing.result())
            self._storing = None

    def totals(self) -> dict[str, int]:
        return {"stored": 0, "duplicate": 0, **+self._totals}
