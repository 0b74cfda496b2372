"""The consumer's loop: fetch, label, store, and only then commit."""

import time
from contextlib import suppress

from consumers.pipeline import Pipeline
from consumers.reader import Offsets, Reader
from consumers.storer import Storer
from stream import metrics
from stream.errors import UnavailableError
from stream.kafka import Broker
from stream.life import Life
from stream.patience import patiently

# A batch grows while labelling it is quick and shrinks when it is slow. So a backlog goes through
# in large batches, and a slow model still polls often enough to stay in its group.
_SMALLEST_BATCH, _LARGEST_BATCH = 64, 8_192
_BATCH_SECONDS = 1.0
_PROBE_SECONDS = 5


def consume(broker: Broker, pipeline: Pipeline, life: Life, *, until_idle: bool) -> dict[str, int]:
    """Runs until `life` is stopped or, if asked, the group has stored the whole topic."""
    reader = patiently(lambda: Reader(broker, pipeline.watches), life)
    with reader, Storer(pipeline, life) as storer:
        loop = _Loop(reader, pipeline, storer, life, until_idle)
        while not life.stopping:
            life.beat()
            patiently(loop.step, life)
        loop.finish_storing()
        with suppress(UnavailableError):
            loop.commit()
        return storer.totals()


class _Loop:
    def __init__(
        self, reader: Reader, pipeline: Pipeline, storer: Storer, life: Life, until_idle: bool
    ) -> None:
        self._reader = reader
        self._pipeline = pipeline
        self._storer = storer
        self._life = life
        self._until_idle = until_idle
        self._batch_size = 4 * _SMALLEST_BATCH
        self._storing: Offsets = {}
        self._stored: Offsets = {}
        self._probe_at = 0.0

    def step(self) -> None:
        """Between the fetch and the start of storing, nothing may raise UnavailableError."""
        fetched = self._reader.fetch(self._batch_size, 0 if self._storing else 0.5)
        started = time.monotonic()
        batch = self._pipeline.label(fetched.events) if fetched.events else None
        self._resize(len(fetched.events), time.monotonic() - started)
        self.finish_storing()
        if batch:
            self._storer.start(batch)
            self._storing = fetched.offsets
        self.commit()
        metrics.LAG.set(self._reader.lag() + len(fetched.events))
        if not batch and not self._stored:
            self._probe()

    def finish_storing(self) -> None:
        # No beat here: the storer beats while it waits out an outage, and not if it hangs.
        while self._storer.is_busy(1):
            self._reader.stay_in_group()
        self._storer.flush()
        self._stored |= self._storing
        self._storing = {}

    def commit(self) -> None:
        if self._stored and self._reader.commit(self._stored):
            self._stored = {}

    def _resize(self, events: int, seconds: float) -> None:
        if seconds > _BATCH_SECONDS:
            self._batch_size = max(_SMALLEST_BATCH, events // 2)
        elif seconds < _BATCH_SECONDS / 2 and events >= self._batch_size:
            self._batch_size = min(_LARGEST_BATCH, self._batch_size * 2)

    def _probe(self) -> None:
        """A poll looks the same with no records as with no broker, so ask now and then."""
        if self._until_idle or time.monotonic() > self._probe_at:
            if self._reader.group_is_idle() and self._until_idle:
                self._life.stop()
            self._probe_at = time.monotonic() + _PROBE_SECONDS
