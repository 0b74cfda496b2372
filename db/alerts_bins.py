"""The monitor's own counts, its verdicts on them, and the alerts that those add up to.

Times here are bins: five minutes each, numbered from 1970.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from sqlalchemy import Connection, CursorResult

from db.connection import Database
from db.statements import statements

BIN_SECONDS = 300
HOUR, DAY, WEEK = 12, 288, 2016
# A surge is judged over this many bins, which hold any half hour. A person counts once in them.
WINDOW = 7
_FIRST_MONDAY = 4 * DAY

_SQL = statements(
    "alerts_bins",
    hour=str(HOUR),
    window=str(WINDOW),
    week=str(WEEK),
    first_monday=str(_FIRST_MONDAY),
) | statements("alerts_episodes")

_Rows = CursorResult[*tuple[Any, ...]]
# Bins, and a count for each.
Series = tuple[list[int], list[int]]


class Subject(NamedTuple):
    dimension: str
    key: str
    topic: str = ""


class Alarm(NamedTuple):
    first: int
    last: int
    observed: float
    expected: float


class Raised(NamedTuple):
    alert_id: int
    paged: bool
    episode: Alarm


class Reports(NamedTuple):
    first: int
    last: int
    people: list[int]


def week_of(time: int) -> int:
    return (time - _FIRST_MONDAY) // WEEK


def week_start(week: int) -> int:
    return week * WEEK + _FIRST_MONDAY


class Ledger:
    """One watch, within one transaction. Each span of bins includes both its ends."""

    def __init__(self, connection: Connection, watch: str) -> None:
        self._connection = connection
        self._watch = watch
        self.now: int = self._run("lock").scalar_one()
        self.new_alerts: Counter[str] = Counter()

    def take_changes(self, stage: str, week: int) -> tuple[int, int] | None:
        """The span of this week's changes, with their counts up to date. None if there are none."""
        start = week_start(week)
        spans = self._run("take_changes", stage=stage, first=start, last=start + WEEK - 1).all()
        if not spans:
            return None
        if stage == "recount":
            for first, last in spans:
                self._run("recount", first=first, last=last + WINDOW)
        return spans[0][0], spans[-1][1] + WINDOW

    def judgeable_until(self, last: int) -> int:
        """A post dated in the future has to wait for it."""
        return int(self._run("last_counted", last=min(last, self.now)).scalar_one())

    def all_posts(self, first: int, last: int) -> Series:
        return self.posts_of(None, first, last)

    def posts_of(self, source: str | None, first: int, last: int) -> Series:
        bins, counts = self._run("posts", source=source, first=first, last=last).one()
        return bins or [], counts or []

    def gaps(self, first: int, last: int) -> list[tuple[int, int]]:
        return [(start, end) for start, end in self._run("gaps", first=first, last=last)]

    def busy_subjects(
        self, dimensions: Sequence[str], origin: int, first: int, last: int, least: int
    ) -> dict[Subject, Series]:
        """The people since `origin`, for each subject that may have had `least` in a window."""
        wanted = {"dimensions": list(dimensions), "origin": origin, "least": least}
        return self._series(self._run("busy_subjects", first=first, last=last, **wanted))

    def explained(self, dimension: str, first: int, last: int) -> dict[Subject, Series]:
        """For each topic, or the watch, the people who belong to a narrower surge."""
        return self._series(self._run("explained", dimension=dimension, first=first, last=last))

    def empty_stretches(self, first: int, last: int) -> dict[str, list[tuple[int, int]]]:
        """By source, those of an hour or more that end in the span."""
        stretches = defaultdict(list)
        for source, start, end in self._run("empty_stretches", first=first, last=last):
            stretches[source].append((start, end))
        return stretches

    def weekly_reports(self, first: int, last: int) -> dict[int, dict[Subject, Reports]]:
        weeks: defaultdict[int, dict[Subject, Reports]] = defaultdict(dict)
        for week, *row in self._run("weekly_reports", first=first, last=last):
            weeks[week][Subject(*row[:3])] = Reports(*row[3:])
        return weeks

    def replace_alarms(
        self,
        kind: str,
        dimensions: Sequence[str],
        first: int,
        last: int,
        found: Iterable[tuple[Subject, Alarm]],
    ) -> set[Subject]:
        """Replace those that end in the span. Returns the subjects whose alarms are different."""
        span = {"dimensions": list(dimensions), "first": first, "last": last}
        old = set(map(tuple, self._run("drop_alarms", kind=kind, **span)))
        new = {(*subject, *alarm) for subject, alarm in found}
        if new:
            self._run("add_alarms", kind=kind, **_columns(new, Subject._fields + Alarm._fields))
        return {Subject(*row[:3]) for row in old ^ new}

    def alarms(self, kind: str, subjects: set[Subject]) -> defaultdict[Subject, list[Alarm]]:
        found = defaultdict(list)
        for row in self._run("alarms", kind=kind, **_columns(subjects, Subject._fields)):
            found[Subject(*row[:3])].append(Alarm(*row[3:]))
        return found

    def raised(self, kind: str, subjects: set[Subject]) -> defaultdict[Subject, list[Raised]]:
        found = defaultdict(list)
        for row in self._run("raised", kind=kind, **_columns(subjects, Subject._fields)):
            found[Subject(*row[:3])].append(Raised(row[3], row[4], Alarm(*row[5:])))
        return found

    def save(
        self, kind: str, subject: Subject, episode: Alarm, alert: Raised | None, *, is_open: bool
    ) -> None:
        """Raise an alert, or bring this one up to date."""
        if alert:
            self._run("update", alert_id=alert.alert_id, is_open=is_open, **episode._asdict())
        else:
            self._run("raise", kind=kind, is_open=is_open, **subject._asdict(), **episode._asdict())
            self.new_alerts[kind] += 1

    def withdraw(self, alert: Raised) -> None:
        """One that people were told of is ended instead."""
        self._run("withdraw", alert_id=alert.alert_id)

    def _run(self, statement: str, **values: object) -> _Rows:
        return self._connection.execute(_SQL[statement], {"watch": self._watch, **values})

    @staticmethod
    def _series(rows: _Rows) -> dict[Subject, Series]:
        return {Subject(dimension, key): (bins, counts) for dimension, key, bins, counts in rows}


def with_ledger(database: Database, watch: str, work: Callable[[Ledger], None]) -> Counter[str]:
    """Returns how many alerts `work` raised, by kind."""

    def run(connection: Connection) -> Counter[str]:
        work(ledger := Ledger(connection, watch))
        return ledger.new_alerts

    return database.write(run)


def changed_weeks(database: Database, stage: str, watch: str | None) -> list[tuple[str, int]]:
    with database.transaction() as connection:
        rows = connection.execute(_SQL["changed_weeks"], {"stage": stage, "watch": watch})
        return [(row.watch, row.week) for row in rows]


def queue_quiet_sources(database: Database, watch: str | None) -> None:
    """For a live source, time that passes without a post is a change too."""
    with database.transaction() as connection:
        connection.execute(_SQL["queue_quiet_sources"], {"watch": watch})


def close_calm(database: Database, calm: Mapping[str, int]) -> None:
    """End the alerts that have had no alarm for so many bins, by kind."""
    rows = [{"kind": kind, "calm": bins} for kind, bins in calm.items()]
    database.write(lambda connection: connection.execute(_SQL["close_calm"], rows))


def _columns(rows: Iterable[Sequence[Any]], names: Sequence[str]) -> dict[str, list[Any]]:
    rows = list(rows)
    return {name: [row[at] for row in rows] for at, name in enumerate(names)}
