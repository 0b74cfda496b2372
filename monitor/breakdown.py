"""A period's posts by topic, train, station, region and utility."""

from dataclasses import dataclass
from datetime import datetime

from db import figures
from db.figures import Tally
from db.reading import Snapshot
from db.selection import Selection
from monitor.periods import DAY, Period
from monitor.rendering import KINDS
from monitor.timeline import within

MOST_TOPICS = 40
_MOST_KEYS = 8
# The rollups hold a row for every train on every day, which is slow to sum for a long, busy period.
_BUSY_POSTS, _LONGEST_IF_BUSY = 300_000, 31 * DAY


@dataclass(frozen=True)
class Worst:
    """By kind, the keys with the most negative posts. With `since`, only from that time on."""

    tables: dict[str, dict[str, Tally]]
    since: datetime | None = None

    @classmethod
    def of(cls, tallies: dict[str, dict[str, Tally]], since: datetime | None = None) -> "Worst":
        tables = {
            kind: {key: tally for key, tally in list(rows.items())[:_MOST_KEYS] if tally.negative}
            for kind in KINDS
            if (rows := tallies.get(kind))
        }
        return cls({kind: rows for kind, rows in tables.items() if rows}, since)


def topics(snapshot: Snapshot, selection: Selection, period: Period) -> dict[str, Tally]:
    return figures.totals(snapshot, within(selection, period), "topic", MOST_TOPICS)


def worst(snapshot: Snapshot, selection: Selection, period: Period, total: Tally) -> Worst:
    if selection.topic or selection.lang or not period.in_days:
        return Worst.of(*figures.recount(snapshot, within(selection, period)))
    is_too_much = total.posts > _BUSY_POSTS and period.length > _LONGEST_IF_BUSY
    since = period.end - _LONGEST_IF_BUSY if is_too_much else None
    recent = within(selection, Period(since or period.start, period.end))
    return Worst.of({k: figures.totals(snapshot, recent, k, _MOST_KEYS) for k in KINDS}, since)
