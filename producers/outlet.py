"""How a live source hands over its events."""

import logging
import time
from collections.abc import Callable, Sequence
from datetime import UTC, datetime

from stream.events import Event, Gap, Heartbeat
from stream.life import Life
from stream.sink import Sink
from stream.watch import Watch

log = logging.getLogger(__name__)
_HEARTBEAT_SECONDS = 30
# A post that is fetched later than this is backfill.
LIVE_SECONDS = 300
Clock = Callable[[], float]


def utc(seconds: float) -> datetime:
    return datetime.fromtimestamp(seconds, UTC)


class Outlet:
    def __init__(
        self,
        source: str,
        watches: Sequence[Watch],
        sink: Sink,
        life: Life,
        clock: Clock = time.time,
    ) -> None:
        self._source = source
        self.watches = watches
        self.life = life
        self.clock = clock
        self._sink = sink
        self._heartbeat_at = 0.0

    def deliver(self, events: Sequence[Event]) -> None:
        """Returns once they are confirmed, and a position may be saved."""
        if events:
            self._sink.send(events)
            self._sink.flush()
        self.life.beat()

    def gap(self, watch: str, start: float, end: float | None, reason: str) -> None:
        """Record a span whose posts are lost. The same `start` with an `end` closes an open one."""
        span = utc(start), None if end is None else utc(max(start, end))
        shown = (f"{time:%Y-%m-%d %H:%M} UTC" if time else "further notice" for time in span)
        log.warning("The watch %s has a gap from %s until %s: %s.", watch, *shown, reason)
        gap = Gap(
            watch=watch, source=self._source, started_at=span[0], ended_at=span[1], reason=reason
        )
        self.deliver([gap])

    def heartbeat(self, *, at_once: bool = False, **usage: int) -> None:
        """Call this only while collecting: its absence is what tells an outage from calm."""
        now = self.clock()
        if at_once or abs(now - self._heartbeat_at) >= _HEARTBEAT_SECONDS:
            self._heartbeat_at = now
            self.deliver(
                [
                    Heartbeat(watch=watch.name, source=self._source, at=utc(now), **usage)
                    for watch in self.watches
                ]
            )
