"""The numbers of the overview and the brief, from the rollups wherever they answer."""

from collections import defaultdict
from dataclasses import dataclass, replace
from datetime import date, datetime, time
from itertools import pairwise
from typing import Any, NamedTuple

from sqlalchemy import Result

from db.reading import Snapshot
from db.search import span_parameters
from db.selection import Selection, selecting

_MOST_RECOUNTED = 20_000
_SUMS = "sum(negative), sum(neutral), sum(positive), sum(left_out)"
_ROLLUP = "store.{} WHERE watch = :watch AND period >= :first AND period < :until"
_SQL = selecting("figures", sums=_SUMS, rollup=_ROLLUP.format("hourly"))
_DAILY_SQL = selecting("figures", sums=_SUMS, rollup=_ROLLUP.format("daily"))
_STRETCHES = 12


class WatchState(NamedTuple):
    name: str
    timezone: str
    first_hour: datetime | None = None
    last_hour: datetime | None = None
    newest_post: datetime | None = None
    heartbeat: datetime | None = None
    gap_since: datetime | None = None
    has_undated: bool = False


@dataclass(frozen=True, slots=True)
class Tally:
    negative: int = 0
    neutral: int = 0
    positive: int = 0
    left_out: int = 0

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(
            self.negative + other.negative,
            self.neutral + other.neutral,
            self.positive + other.positive,
            self.left_out + other.left_out,
        )

    @property
    def posts(self) -> int:
        return self.negative + self.neutral + self.positive

    @property
    def net(self) -> float | None:
        return (self.positive - self.negative) / self.posts if self.posts else None


def watches(snapshot: Snapshot) -> dict[str, WatchState]:
    return {row.name: WatchState(*row) for row in snapshot.execute(_SQL["watches"])}


def _is_whole_days(selection: Selection) -> bool:
    """The selection's times must be in the watch's time zone, here and below."""
    return all(edge and edge.time() == time.min for edge in (selection.start, selection.end))


def series(snapshot: Snapshot, selection: Selection, *, daily: bool) -> dict[date, Tally]:
    """By day or by hour, for the selection's topic and language."""
    return {period: Tally(*sums) for period, *sums in _rollup(snapshot, "series", selection, daily)}


def models(snapshot: Snapshot, selection: Selection, *, daily: bool) -> list[tuple[date, str]]:
    return [(period, model) for period, model in _rollup(snapshot, "models", selection, daily)]


def totals(
    snapshot: Snapshot, selection: Selection, kind: str, most: int, keys: list[str] | None = None
) -> dict[str, Tally]:
    """Most negative posts first. Only topics have hours and a language; none has a topic."""
    wanted = {"kind": kind, "most": most, "keys": keys}
    rows = _rollup(snapshot, "totals", selection, _is_whole_days(selection), **wanted)
    return {key: Tally(*sums) for key, *sums in rows}


def languages(snapshot: Snapshot, selection: Selection) -> list[str]:
    return list(_rollup(snapshot, "languages", selection, _is_whole_days(selection)).scalars())


def _rollup(
    snapshot: Snapshot, statement: str, selection: Selection, daily: bool, **more: object
) -> Result[*tuple[Any, ...]]:
    first, until = (
        edge.date() if edge and daily else edge for edge in (selection.start, selection.end)
    )
    wanted = selection.parameters() | {"first": first, "until": until} | more
    return snapshot.execute((_DAILY_SQL if daily else _SQL)[statement], wanted)


def recount(
    snapshot: Snapshot, selection: Selection
) -> tuple[dict[str, dict[str, Tally]], datetime | None]:
    """Tallies by kind and key, from the period's newest posts, or from those without a time.

    If the period has too many to count, also the time from which they were counted.
    """
    since = snapshot.scalar(_SQL["scan_limit"], selection.parameters() | {"most": _MOST_RECOUNTED})
    wanted = replace(selection, start=since or selection.start).parameters()
    tallies: dict[str, dict[str, Tally]] = defaultdict(dict)
    for kind, key, *sums in snapshot.execute(_SQL["recount"], wanted):
        if (tally := Tally(*sums)).posts or kind == "all":
            tallies[kind][key] = tally
    return tallies, since


def gaps(snapshot: Snapshot, selection: Selection) -> list[tuple[datetime, datetime]]:
    return [(start, end) for start, end in snapshot.execute(_SQL["gaps"], selection.parameters())]


def urgent_posts(snapshot: Snapshot, selection: Selection) -> int:
    return int(snapshot.scalar(_SQL["urgent_posts"], selection.parameters()))


def texts(
    snapshot: Snapshot, selection: Selection, start: datetime, end: datetime, most: int
) -> list[str]:
    """A sample of the counted posts between two times."""
    first, length = int(start.timestamp()), int(end.timestamp() - start.timestamp())
    edges = [first + length * step // _STRETCHES for step in range(_STRETCHES + 1)]
    wanted = selection.parameters() | span_parameters(list(pairwise(edges)))
    return list(snapshot.scalars(_SQL["texts"], wanted | {"most": most // _STRETCHES}))


def masked(snapshot: Snapshot, watch: str, text: str) -> str:
    """The text as the analyst's views show it."""
    return str(snapshot.scalar(_SQL["masked_text"], {"watch": watch, "text": text}))
