"""Recent search, which brings each watch from its position up to now."""

from collections.abc import Generator, Iterator
from functools import partial

from producers.outlet import LIVE_SECONDS, Outlet, utc
from producers.x import parse
from producers.x.api import Api
from producers.x.faults import Backoff, FaultError, Kind
from producers.x.intake import take_in
from producers.x.ledger import Ledger, Position
from producers.x.rules import queries
from stream.events import Origin, Post

# Posts reach the stream and the search index a little late and out of order.
_OVERLAP_SECONDS = 60
# Search reaches back seven days. The margin is for paging through a long backlog.
_WINDOW_SECONDS = 7 * 86_400 - 3_600
_STALE_SECONDS = 3_600


class Search:
    def __init__(self, api: Api, ledger: Ledger, outlet: Outlet, *, polling: bool) -> None:
        self.backoff = Backoff()
        self._api = api
        self._ledger = ledger
        self._outlet = outlet
        self._polling = polling
        self.queries = {watch.name: queries(watch, api.reposts) for watch in outlet.watches}

    def sweep(self) -> Iterator[None]:
        """Yields between requests, so that the caller can serve the stream and check the cap.

        The caller goes on no sooner than `backoff.next_try`.
        """
        for watch, watch_queries in self.queries.items():
            position, began = self._ledger.positions[watch], self._api.now()
            if position.covered_until < (reach := began - _WINDOW_SECONDS):
                reason = "further back than X's search reaches"
                self._outlet.gap(watch, position.covered_until, reach, reason)
                position.covered_until, position.since_ids = reach, {}
            newest = {}
            for query in watch_queries:
                newest[query] = yield from self._pages(watch, query, position)
            # Pages come newest first, so nothing is covered until the last is delivered.
            position.covered_until = max(began, position.covered_until)
            position.since_ids = {q: id_ for q, id_ in newest.items() if id_ and self._polling}
            self._ledger.save()

    def _pages(
        self, watch: str, query: str, position: Position
    ) -> Generator[None, None, str | None]:
        """Deliver the query's new posts, and return the id of the newest."""
        newest = token = None
        is_live = self._polling and self._api.now() - position.covered_until < LIVE_SECONDS
        origin: Origin = "live" if is_live else "backfill"
        while True:
            yield
            try:
                page = self._request(query, position, token)
            except FaultError as fault:
                if fault.kind is Kind.START:  # a quiet query's since_id lapses after a week
                    position.since_ids.pop(query, None)
                    token = None
                self.backoff.fail(fault, self._outlet.clock())
                continue
            self.backoff.reset()
            events = take_in([(page, [watch])], origin, self._ledger, self._api.now())
            self._outlet.deliver(events)
            newest = newest or page.meta.get("newest_id")
            token = page.meta.get("next_token")
            times = [e.posted_at.timestamp() for e in events if isinstance(e, Post) and e.posted_at]
            if token and times and self._is_too_dear(min(times)):
                reason = "half of the daily cap is kept for new posts"
                self._outlet.gap(watch, position.covered_until, min(times), reason)
                token = None
            if not token:
                return newest or position.since_ids.get(query)

    def _request(self, query: str, position: Position, token: str | None) -> parse.Response:
        now = self._api.now()
        since_id = position.since_ids.get(query)
        start = utc(min(position.covered_until, now) - _OVERLAP_SECONDS)
        request = partial(
            self._api.search.search_recent_tweets,
            query,
            since_id=since_id,
            start_time=None if since_id else start,
            next_token=token,
            max_results=max(10, min(100, self._ledger.allowance(now))),
            **self._api.fields,
        )
        return self._api.call(request, parse.Response)

    def _is_too_dear(self, reached: float) -> bool:
        """A backlog of days must not leave today's emergencies unread."""
        now = self._api.now()
        return now - reached > _STALE_SECONDS and self._ledger.allowance(now) < self._ledger.cap / 2
