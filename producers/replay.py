"""Sends archives into a sink: filtered, counted and, if asked, at their own pace."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from producers.archives.archive import Archive
from producers.archives.options import Options
from producers.archives.reading import open_archives
from producers.filter import Filter
from stream.events import Event, Post, Reject
from stream.sink import Sink
from stream.watch import Watch

_REJECTS_KEPT = 5
# Posts due within this many seconds of each other travel together.
_TICK = 0.05


@dataclass
class Counts:
    """`read` is posts and rejects together. `without_time` is of the posts that were sent."""

    read: int = 0
    filtered_out: int = 0
    rejected: int = 0
    without_time: int = 0
    first_rejects: list[Reject] = field(default_factory=list)


class Pace:
    """Holds each post back until its distance from the first, divided by `speed`, has passed."""

    def __init__(
        self,
        speed: float,
        now: Callable[[], float] = time.monotonic,
        sleep: Callable[[float], None] = time.sleep,
    ) -> None:
        self._speed, self._now, self._sleep = speed, now, sleep
        self._start: tuple[datetime, float] | None = None

    def send(self, events: Sequence[Event], sink: Sink) -> None:
        sent = 0
        for at, event in enumerate(events):
            if not isinstance(event, Post) or event.posted_at is None:
                continue
            self._start = first, started = self._start or (event.posted_at, self._now())
            # Many archives run from the newest post back.
            due = started + abs((event.posted_at - first).total_seconds()) / self._speed
            if due - self._now() > _TICK:
                sink.send(events[sent:at])
                sink.flush()
                sent = at
                self._sleep(max(due - self._now(), 0))
        sink.send(events[sent:])


def replay(
    archives: Sequence[Archive],
    sink: Sink,
    only: Filter | None = None,
    pace: Pace | None = None,
    on_batch: Callable[[Archive, Counts], None] = lambda *_: None,
) -> Counts:
    """Returns once the sink has confirmed everything."""
    counts = Counts()
    for archive in archives:
        for batch in archive.batches():
            events = only.keep(batch) if only else batch
            _count(events, len(batch) - len(events), counts)
            if pace:
                pace.send(events, sink)
            elif events:
                sink.send(events)
            on_batch(archive, counts)
    sink.flush()
    return counts


def replay_path(path: str | Path, watch: Watch, sink: Sink) -> Counts:
    """Every post of one file or folder, with no options."""
    with open_archives([path], watch, Options()) as archives:
        return replay(archives, sink)


def _count(events: Sequence[Event], filtered_out: int, counts: Counts) -> None:
    times = [event.posted_at for event in events if isinstance(event, Post)]
    rejects = [event for event in events if isinstance(event, Reject)]
    counts.read += len(times) + len(rejects) + filtered_out
    counts.filtered_out += filtered_out
    counts.rejected += len(rejects)
    counts.without_time += sum(time is None for time in times)
    counts.first_rejects = (counts.first_rejects + rejects)[:_REJECTS_KEPT]
