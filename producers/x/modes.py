"""The two ways to follow X. Each `step` does a little, and says whether posts are coming in."""

import logging
from collections.abc import Iterator

from producers.outlet import Outlet
from producers.x import rules
from producers.x.api import Api
from producers.x.connection import Connection
from producers.x.faults import Backoff, FaultError
from producers.x.intake import take_in
from producers.x.ledger import Ledger
from producers.x.search import Search

log = logging.getLogger(__name__)
_POLL_SECONDS = 10
# X allows a search every 2 s. The rest is room for further pages.
_SECONDS_A_QUERY = 3
# Search is slow to show a post, so a second sweep follows this long after connecting.
_SETTLE_SECONDS = 30
_STABLE_SECONDS = 60


class _Sweeper:
    """Runs a sweep a request at a time."""

    def __init__(self, search: Search) -> None:
        self.search = search
        # When the last finished sweep began.
        self.swept_from = 0.0
        self._running: tuple[float, Iterator[None]] | None = None

    def step(self, now: float, *, due: bool) -> None:
        if now < self.search.backoff.next_try or not (due or self._running):
            return
        began, steps = self._running = self._running or (now, self.search.sweep())
        try:
            next(steps)
        except StopIteration:
            self.swept_from, self._running = began, None

    def abandon(self) -> None:
        self._running = None


class Polling:
    def __init__(self, api: Api, ledger: Ledger, outlet: Outlet) -> None:
        search = Search(api, ledger, outlet, polling=True)
        self._sweeper = _Sweeper(search)
        self._every = max(_POLL_SECONDS, _SECONDS_A_QUERY * sum(map(len, search.queries.values())))

    def step(self, now: float) -> bool:
        self._sweeper.step(now, due=now - self._sweeper.swept_from >= self._every)
        return now - self._sweeper.swept_from < 3 * self._every

    def pause(self) -> None:
        self._sweeper.abandon()


class Streaming:
    """Connects first and searches second, so that the two overlap and leave no gap."""

    def __init__(self, api: Api, ledger: Ledger, outlet: Outlet) -> None:
        self._api = api
        self._ledger = ledger
        self._outlet = outlet
        self._sweeper = _Sweeper(Search(api, ledger, outlet, polling=False))
        self._backoff = Backoff()
        self._connection: Connection | None = None
        self._opened_at: float | None = None
        self._routes: dict[str, list[str]] = {}

    def step(self, now: float) -> bool:
        try:
            if self._connection:
                self._follow(self._connection, now)
            elif now >= self._backoff.next_try:
                self._routes = rules.sync(self._api, self._outlet.watches)
                self._connection = Connection(self._api, self._allowance)
        except FaultError as fault:
            self._connection = self._opened_at = None
            self._backoff.fail(fault, self._outlet.clock())
        return self._opened_at is not None

    def pause(self) -> None:
        self._sweeper.abandon()
        connection, self._connection, self._opened_at = self._connection, None, None
        if connection:
            connection.close()
            self._drain(connection)

    def _follow(self, connection: Connection, now: float) -> None:
        # Read in this order: all that came before `heard_at` is then in the drain.
        ended, heard_at = connection.ended, connection.heard_at
        self._drain(connection)
        if heard_at is not None:
            if self._opened_at is None:
                log.info("Connected to X's stream")
                self._opened_at = now
            if now - self._opened_at > _STABLE_SECONDS:
                self._backoff.reset()
            self._cover(self._opened_at, heard_at, now)
        if ended and self._allowance() > 0:
            raise connection.failure

    def _cover(self, opened_at: float, heard_at: float, now: float) -> None:
        """The stream moves the positions only once search has filled the time before it."""
        swept_from, settled_at = self._sweeper.swept_from, opened_at + _SETTLE_SECONDS
        if swept_from < settled_at:
            if self._allowance() > 0:
                self._sweeper.step(now, due=swept_from < opened_at or now >= settled_at)
            return
        positions = [self._ledger.positions[watch.name] for watch in self._outlet.watches]
        if behind := [position for position in positions if position.covered_until < heard_at]:
            for position in behind:
                position.covered_until = heard_at
            self._ledger.save()

    def _drain(self, connection: Connection) -> None:
        routed = [
            (
                line,
                sorted({w for r in line.matching_rules for w in self._routes.get(str(r.id), ())}),
            )
            for line in connection.take()
        ]
        self._outlet.deliver(take_in(routed, "live", self._ledger, self._api.now()))

    def _allowance(self) -> int:
        return self._ledger.allowance(self._api.now())
