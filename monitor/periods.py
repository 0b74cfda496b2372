"""A span of time in a watch's time zone. Recent ones end at the newest post, not at the clock."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from db.figures import WatchState
from stream.errors import TracksideError

HOUR, DAY = timedelta(hours=1), timedelta(days=1)
_YEARS = range(1970, 2200)


@dataclass(frozen=True)
class Period:
    """From `start` up to but not including `end`."""

    start: datetime
    end: datetime

    @classmethod
    def last_days(cls, watch: WatchState, days: int) -> "Period":
        last = _last_hour(watch).date()
        return cls.between(watch, last - (days - 1) * DAY, last)

    @classmethod
    def last_24_hours(cls, watch: WatchState) -> "Period":
        last = _last_hour(watch)
        return cls(later(last, -23 * HOUR), later(last, HOUR))

    @classmethod
    def between(cls, watch: WatchState, first: date | None, last: date | None) -> "Period":
        """Days include `last`; a time is exact. An open side reaches as far as the posts do."""
        zone = ZoneInfo(watch.timezone)
        if any(edge and edge.year not in _YEARS for edge in (first, last)):
            raise TracksideError("A period must lie between 1970 and 2199. Check its dates.")
        end = _moment(last or _last_hour(watch).date(), zone, days_on=1)
        start = _moment(first or (watch.first_hour or end).astimezone(zone).date(), zone)
        if start < end:
            return cls(start, end)
        if first and last:
            raise TracksideError("The period ends before it starts. Swap its two dates.")
        return cls(start, start + DAY) if first else cls(end - DAY, end)

    @property
    def length(self) -> timedelta:
        return self.end - self.start

    @property
    def in_days(self) -> bool:
        return self.start.time() == self.end.time() == time.min

    def before(self) -> "Period":
        return Period(self.start - self.length, self.start)

    def __str__(self) -> str:
        if not self.in_days:
            same_day = self.start.date() == self.end.date()
            end = f"{self.end:%H:%M}" if same_day else written(self.end)
            return f"{written(self.start)} to {end}"
        first, last = self.start.date(), self.end.date() - DAY
        if first == last:
            return written(last)
        year = "" if first.year == last.year else f" {first.year}"
        return f"{first.day} {first:%b}{year} to {written(last)}"


def written(moment: date) -> str:
    clock = f", {moment:%H:%M}" if isinstance(moment, datetime) else ""
    return f"{moment.day} {moment:%b %Y}{clock}"


def later(moment: datetime, by: timedelta) -> datetime:
    """In elapsed time, which differs from the clock's where that is put forward or back."""
    return (moment.astimezone(UTC) + by).astimezone(moment.tzinfo)


def _last_hour(watch: WatchState) -> datetime:
    newest = (watch.last_hour or datetime.now(UTC)).astimezone(ZoneInfo(watch.timezone))
    return newest.replace(minute=0, second=0, microsecond=0)


def _moment(edge: date, zone: ZoneInfo, days_on: int = 0) -> datetime:
    if not isinstance(edge, datetime):
        return datetime.combine(edge + days_on * DAY, time.min, zone)
    return edge.astimezone(zone) if edge.tzinfo else edge.replace(tzinfo=zone)
