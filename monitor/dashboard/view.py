"""The filters in a page's address, and the links that keep them."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import astuple
from datetime import UTC, date, datetime
from functools import cached_property
from typing import Any, TypeVar
from urllib.parse import urlencode
from zoneinfo import ZoneInfo

import msgspec
from fastapi import HTTPException, Request
from fastapi.responses import HTMLResponse

from db import figures
from db.figures import WatchState
from db.reading import Snapshot, snapshot
from db.search import Position
from db.selection import LABEL_FILTERS, Selection
from monitor import timeline
from monitor.chart import Column
from monitor.dashboard.site import Site
from monitor.periods import HOUR, Period, later, written
from monitor.rendering import topics_of
from stream.errors import TracksideError

T = TypeVar("T")

PERIODS = {
    "24h": "Last 24 hours",
    "7d": "Last 7 days",
    "30d": "Last 30 days",
    "90d": "Last 90 days",
    "all": "All time",
    "undated": "Posts without a time",
}
_WHEN = {"period", "from", "to"}
# These follow the reader from page to page.
_SHARED = {"watch", "topic", "lang"} | _WHEN
_LONGEST_VALUE, _LONGEST_POSITION = 300, 2_000
_FLAGS = {"1": True, "0": False}


class View:
    """One request's filters, and its snapshot of the database."""

    def __init__(
        self, site: Site, reading: Snapshot, path: str, given: Mapping[str, str], period: str
    ) -> None:
        self.site, self.reading, self.path = site, reading, path
        self.now = datetime.now(UTC)
        self.given = _checked(given)
        stored = figures.watches(reading)
        known = {n: WatchState(n, watch.timezone) for n, watch in site.watches.items()} | stored
        filled = [name for name, each in known.items() if each.last_hour or each.has_undated]
        name = self.given.get("watch") or site.first_watch or [*filled, *known][0]
        if name not in known:
            raise HTTPException(404, f"There is no watch called “{name}”.")
        self.given["watch"], self.watch, self.watch_names = name, known[name], list(known)
        self.is_empty = name not in filled
        self.zone = ZoneInfo(self.watch.timezone)
        only_undated = self.watch.has_undated and not self.watch.last_hour and period != "all"
        self.period_name = self.given.get("period", "undated" if only_undated else period)
        if self.given.get("period", "custom") != "custom":  # a form keeps the dates it came with
            self.given = {k: v for k, v in self.given.items() if k not in ("from", "to")}
        elif self.given.keys() & {"from", "to"}:
            self.period_name = "custom"
        self.period = self._period()

    def _period(self) -> Period:
        try:
            match self.period_name:
                case "24h":
                    return Period.last_24_hours(self.watch)
                case "7d" | "30d" | "90d":
                    return Period.last_days(self.watch, int(self.period_name[:-1]))
                case "custom" | "all" | "undated":
                    return Period.between(self.watch, self._edge("from"), self._edge("to"))
        except TracksideError as error:
            raise HTTPException(400, str(error)) from None
        raise HTTPException(400, f"The period must be one of {', '.join(PERIODS)}.")

    def _edge(self, name: str) -> date | None:
        if (text := self.given.get(name)) is None:
            return None
        try:
            return datetime.fromisoformat(text) if "T" in text else date.fromisoformat(text)
        except ValueError:
            raise HTTPException(400, f"“{name}” must be a date such as 2026-03-15.") from None

    def whole_hours(self) -> Period:
        """Widens the period to what the rollups can count. Links then use the wider one."""
        start, end = (e.replace(minute=0, second=0, microsecond=0) for e in astuple(self.period))
        if (
            widened := Period(start, end if end == self.period.end else later(end, HOUR))
        ) != self.period:
            self.given |= {"from": widened.start.isoformat(), "to": widened.end.isoformat()}
            self.period = widened
        return self.period

    def selection(self, *, with_search: bool = False) -> Selection:
        """The shared filters and, `with_search`, those that only the search page has."""
        names = ("lang", *LABEL_FILTERS) if with_search else ("lang", "topic")
        fields: dict[str, Any] = {name: self.given.get(name) for name in names}
        if with_search:
            fields |= {name: _FLAGS.get(self.given.get(name, "")) for name in ("counted", "urgent")}
            fields["query"] = self.given.get("q", "")
        if self.period_name in ("all", "undated"):
            return Selection(
                self.watch.name, dated=self.period_name == "all", undated=True, **fields
            )
        return timeline.within(Selection(self.watch.name, **fields), self.period)

    def position(self, name: str) -> Position | None:
        return from_json(self.given[name], Position) if name in self.given else None

    @cached_property
    def topics(self) -> list[str]:
        watch = self.site.watches.get(self.watch.name)
        return topics_of(watch) if watch else []

    def languages(self) -> list[str]:
        recent = Period.last_days(self.watch, 90)
        found = figures.languages(self.reading, timeline.within(Selection(self.watch.name), recent))
        watch = self.site.watches.get(self.watch.name)
        return found or list(watch.languages if watch else ())

    def link(self, path: str | None = None, **changes: object) -> str:
        """To another page, with the shared filters; or to this one, with all of them."""
        kept = {k: v for k, v in self.given.items() if k in _SHARED or not (path or "after" in k)}
        if changes.keys() & _WHEN:
            kept = {name: value for name, value in kept.items() if name not in _WHEN}
        merged = {name: _in_address(value) for name, value in (kept | changes).items()}
        return f"{path or self.path}?{urlencode({k: v for k, v in merged.items() if v}, safe=':')}"

    def posts_link(self, period: Period | None = None, **filters: object) -> str:
        """To the posts behind a figure."""
        if period:
            filters = {"from": period.start, "to": period.end} | filters
        elif self.period_name != "custom":
            # Figures for all time have no place for posts without one.
            dated_only = {"from": self.period.start.date()}
            is_all = self.period_name == "all" and self.watch.has_undated
            filters = (dated_only if is_all else {"period": self.period_name}) | filters
        return self.link("/search", **({"counted": 1} | filters))

    def alerts_link(self, column: Column) -> str:
        if len(column.alerts) == 1:
            return f"/alerts/{column.alerts[0].alert_id}"
        period = column.bucket.period
        return self.link("/alerts", to=period.end, **{"from": period.start})

    def local(self, moment: datetime) -> str:
        return written(moment.astimezone(self.zone))

    def page(self, template: str, **values: object) -> HTMLResponse:
        return self.site.page(template, 200, view=self, **values)


@contextmanager
def viewing(site: Site, request: Request, period: str = "7d") -> Iterator[View]:
    with snapshot(site.database) as reading:
        yield View(site, reading, request.url.path, request.query_params, period)


def from_json(text: str, kind: type[T]) -> T:
    """A value that one of our own links or forms carries."""
    try:
        return msgspec.json.decode(text.replace(r"\u0000", ""), type=kind)
    except msgspec.DecodeError:
        raise HTTPException(400, "That link or form is damaged. Reload the page.") from None


def _checked(given: Mapping[str, str]) -> dict[str, str]:
    for name, value in given.items():
        if len(value) > (_LONGEST_POSITION if "after" in name else _LONGEST_VALUE):
            raise HTTPException(400, f"A search or filter can have {_LONGEST_VALUE} characters.")
    plain = {name: value.replace("\0", " ").strip() for name, value in given.items()}
    return {name: value for name, value in plain.items() if value}


def _in_address(value: object) -> str:
    if isinstance(value, Position):
        return msgspec.json.encode(value).decode()
    return value.isoformat() if isinstance(value, date) else "" if value is None else str(value)
