"""A period's posts by hour, day or week, with its gaps and changes of model."""

from bisect import bisect_right
from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta
from itertools import pairwise
from math import ceil

from db import figures
from db.figures import Tally, WatchState
from db.reading import Snapshot
from db.selection import Selection
from monitor.periods import DAY, HOUR, Period, later

_MOST_BUCKETS = 130
# Hours with fewer posts than this on average are noise, and days say more.
_POSTS_AN_HOUR = 8


@dataclass
class Bucket:
    period: Period
    tally: Tally
    has_gap: bool = False
    new_model: str | None = None


@dataclass(frozen=True)
class Timeline:
    buckets: list[Bucket]
    step: timedelta

    @property
    def total(self) -> Tally:
        return sum((bucket.tally for bucket in self.buckets), Tally())

    @property
    def unit(self) -> str:
        names = {HOUR: "hour", DAY: "day", 7 * DAY: "week"}
        return names.get(self.step, f"{self.step.days} days")

    def index(self, moment: date) -> int:
        """Of the bucket that holds a day or a time; the first one for anything earlier."""
        if not isinstance(moment, datetime):
            moment = datetime.combine(moment, time.min, self.buckets[0].period.start.tzinfo)
        after = bisect_right(
            self.buckets, moment.timestamp(), key=lambda bucket: bucket.period.start.timestamp()
        )
        return max(after - 1, 0)


def within(selection: Selection, period: Period) -> Selection:
    return replace(selection, start=period.start, end=period.end, dated=True, undated=False)


def total(snapshot: Snapshot, selection: Selection, period: Period) -> Tally:
    parts = figures.series(snapshot, within(selection, period), daily=period.in_days)
    return sum(parts.values(), Tally())


def read(snapshot: Snapshot, watch: WatchState, selection: Selection, period: Period) -> Timeline:
    if watch.first_hour and period.in_days:  # the days before the first post would only be blank
        first_day = Period.between(watch, None, None).start
        period = Period(first_day, period.end) if period.start < first_day < period.end else period
    step = _step(period, total(snapshot, selection, period))
    edges = [period.start]
    while edges[-1] < period.end:
        edge = later(edges[-1], step) if step == HOUR else edges[-1] + step
        edges.append(min(edge, period.end))
    timeline = Timeline([Bucket(Period(*pair), Tally()) for pair in pairwise(edges)], step)

    selection, daily = within(selection, period), step > HOUR and period.in_days
    for moment, tally in figures.series(snapshot, selection, daily=daily).items():
        timeline.buckets[timeline.index(moment)].tally += tally
    for (_, old), (moment, new) in pairwise(figures.models(snapshot, selection, daily=daily)):
        if new != old:
            timeline.buckets[timeline.index(moment)].new_model = new
    for start, end in figures.gaps(snapshot, selection):
        last = timeline.index(end - timedelta.resolution)
        for bucket in timeline.buckets[timeline.index(start) : last + 1]:
            bucket.has_gap = True
    return _trimmed(timeline, watch) if step == HOUR else timeline


def _trimmed(timeline: Timeline, watch: WatchState) -> Timeline:
    """Without the hours before the first post and after the newest, which are not quiet ones."""
    if not (watch.first_hour and watch.last_hour):
        return timeline
    first = timeline.index(watch.first_hour)
    until = None if watch.gap_since else timeline.index(watch.last_hour) + 1
    kept = timeline.buckets[first:until]
    return Timeline(kept, HOUR) if len(kept) >= 24 else timeline


def _step(period: Period, tally: Tally) -> timedelta:
    hours = period.length / HOUR
    if hours <= 48 or (hours <= 8 * 24 and tally.posts >= _POSTS_AN_HOUR * hours):
        return HOUR
    days = period.length / DAY
    return DAY if days <= _MOST_BUCKETS else 7 * DAY * ceil(days / 7 / _MOST_BUCKETS)
