"""The one step that every event goes through: label a batch, then store it."""

import logging
import time
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime

import polars as pl

from classifier.labeller import Labeller
from consumers.labelling import label
from db import retention, writer
from db.connection import Database
from stream import metrics, wire
from stream.events import Event, Post, Reject
from stream.frames import to_frame
from stream.watch import Watch

log = logging.getLogger(__name__)
_RETENTION_PAUSE_SECONDS = 600


class Pipeline:
    """The two halves are apart so that one batch can be labelled while the last is stored."""

    def __init__(
        self,
        database: Database,
        labellers: Mapping[Watch, Labeller],
        retention_days: int | None = None,
    ) -> None:
        self._database = database
        self._labellers = {watch.name: (watch, labeller) for watch, labeller in labellers.items()}
        self._retention_days = retention_days
        self._retire_at = 0.0
        self._newest_post = 0.0

    @property
    def watches(self) -> list[str]:
        return list(self._labellers)

    def label(self, events: Sequence[Event]) -> writer.Batch:
        posts: defaultdict[str, list[Post]] = defaultdict(list)
        others: list[Event] = []
        for event in events:
            if event.watch not in self._labellers and type(event) is not Reject:
                others.append(_unknown_watch(event))
            elif type(event) is Post:
                posts[event.watch].append(event)
            else:
                others.append(event)
        return writer.Batch([self._label(name, posts[name]) for name in sorted(posts)], others)

    def store(self, batch: writer.Batch) -> Counter[str]:
        """Raises UnavailableError in an outage. Storing a batch again is safe."""
        self._apply_retention()
        outcome = writer.write(self._database, batch)
        for name, count in outcome.items():
            metrics.POSTS.labels(name).inc(count)
        metrics.REJECTS.inc(sum(type(event) is Reject for event in batch.others))
        metrics.NEWEST_POST.set(self._newest_post)
        return outcome

    def settle(self, stored: int) -> None:
        writer.settle(self._database, stored)

    def _label(self, name: str, posts: Sequence[Post]) -> pl.DataFrame:
        frame = to_frame(posts).with_columns(pl.col("received_at").fill_null(datetime.now(UTC)))
        if isinstance(newest := frame["posted_at"].max(), datetime):
            self._newest_post = max(self._newest_post, newest.timestamp())
        return label(frame, *self._labellers[name])

    def _apply_retention(self) -> None:
        """A little with each batch, so that a large backlog of old posts holds nothing up."""
        if self._retention_days is None or time.monotonic() < self._retire_at:
            return
        if removed := retention.retire_some(self._database, self._retention_days):
            log.info("Retention removed %d posts", removed)
        else:
            self._retire_at = time.monotonic() + _RETENTION_PAUSE_SECONDS


def _unknown_watch(event: Event) -> Reject:
    return Reject(
        watch=event.watch,
        source=event.source,
        location=wire.key(event).decode(),
        raw=wire.encode(event),
        reason=f"the consumer's config file has no watch named {event.watch!r}",
    )
