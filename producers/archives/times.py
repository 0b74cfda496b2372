"""Times as people and programs write them. One that cannot be placed, such as "2 h", is None."""

import re
import unicodedata
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta, timezone, tzinfo
from functools import lru_cache
from typing import Literal
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

Order = Literal["day-first", "month-first"]

_MONTHS = """january januari जनवरी, february februari फरवरी फ़रवरी, march machi मार्च,
    april aprili अप्रैल, may mei मई, june juni जून, july julai जुलाई, august agosti ago अगस्त,
    september septemba sept सितंबर सितम्बर, october oktoba okt अक्टूबर, november novemba नवंबर,
    december desemba des दिसंबर"""
_MONTH = {
    spelling: number
    for number, names in enumerate(map(str.split, _MONTHS.split(",")), 1)
    for spelling in (*names, names[0][:3])
}
# IST is India's here. CST and BST could each be two places, so they are not read.
_HOURS = {"z": 0, "utc": 0, "gmt": 0, "ist": 5.5, "eat": 3, "cat": 2, "sast": 2, "wat": 1}
_HOURS |= {"cet": 1, "cest": 2, "est": -5, "edt": -4, "cdt": -5, "mst": -7, "mdt": -6, "pst": -8}
_HOURS |= {"pdt": -7, "india standard time": 5.5, "e. africa standard time": 3}
_OFFSET = re.compile(r"(?:utc|gmt)? ?([+-])(\d\d?):?([0-5]\d)?(?: [a-z]+)?")
# Some collectors leave a space after each colon.
CLOCK = re.compile(
    r"(\d\d?)(?:: ?(\d\d)(?:: ?(\d\d)(?:[.,](\d{1,6})\d*)?)?|(?=\s?[ap]\.?m))"
    r"(?:\s?([ap])\.?m\b\.?)?",
    re.IGNORECASE,
)
_ZONE = re.compile(
    r" ?((?:utc|gmt)? ?[+-]\d\d?:?(?:\d\d)?(?: [a-z]+$)?|[a-z][a-z_/. ]*[a-z]$|[a-z]+)",
    re.IGNORECASE,
)
_DOTTED_CLOCK = re.compile(r"(?<=\d\d),? \d\d?(?:\.\d\d){1,2}(?![\d.])")
_WORDS = re.compile(r"\d+|[^\s\d,./·-]+")
NUMERIC_DATE = re.compile(r"(?<![\d:./-])(\d\d?)([/.-]) ?(\d\d?)\2 ?(?:\d{4}|\d\d)(?![\d/])")
_NUMBER = re.compile(r"\d{5,19}(?:[.,]\d+)?|\d\.\d{9,}e\+?\d\d?", re.IGNORECASE)
_PAST_THE_HOUR = {f"{s // 60:02}:{s % 60:02}": timedelta(seconds=s) for s in range(3600)}
_EXCEL_DAYS = range(30_000, 70_000)
_MAX_CHARACTERS = 100


class Clock:
    """Reads a time without an offset in `zone`, and 03/04/2024 in `order`, if there is one."""

    def __init__(self, zone: tzinfo = UTC, order: Order | None = None) -> None:
        self.zone, self.order = zone, order
        self._remembered = lru_cache(maxsize=16_384)(self._read)

    def read(self, value: str) -> datetime | None:
        # Many posts share an hour, so that is parsed once and the minutes and seconds are added.
        hour, _, rest = value.partition(":")
        past = _PAST_THE_HOUR.get(rest[:5])
        if past is None:
            return self._remembered(value)
        time = self._remembered(f"{hour}:00:00{rest[5:]}")
        return time and time + past

    def _read(self, value: str) -> datetime | None:
        value = value.strip()
        if not value or len(value) > _MAX_CHARACTERS:
            return None
        try:
            time = self._parse(value)
        except (ValueError, OverflowError, OSError):
            return None
        # 1970 is how programs write "no time".
        return time if 1970 < time.year < 2200 else None

    def _parse(self, value: str) -> datetime:
        if value[4:5] == "-" or value[8:9] == "T":
            try:
                time = datetime.fromisoformat(value)
            except ValueError:
                return self._spelled(value)
            return time if time.tzinfo else time.replace(tzinfo=self.zone)
        if _NUMBER.fullmatch(value):
            return self._number(value)
        return self._spelled(value)

    def _number(self, value: str) -> datetime:
        if len(value) in (8, 14) and value.isdigit():
            return datetime.fromisoformat(f"{value[:8]}T{value[8:] or '00'}").replace(
                tzinfo=self.zone
            )
        number = float(value.replace(",", "."))
        if int(number) in _EXCEL_DAYS:
            return datetime(1899, 12, 30, tzinfo=self.zone) + timedelta(0, round(number * 86_400))
        while number > 1e11:
            number /= 1000
        if number < 5e8:
            raise ValueError("too small for a Unix time")
        return datetime.fromtimestamp(number, UTC)

    def _spelled(self, value: str) -> datetime:
        if ":" not in value:
            value = _DOTTED_CLOCK.sub(lambda found: found[0].replace(".", ":"), value)
        clock = CLOCK.search(value)
        if clock is None:
            day, zone = _day_and_zone(value, "", self.order)
            return datetime(day.year, day.month, day.day, tzinfo=self.zone)
        day, zone = _day_and_zone(value[: clock.start()], value[clock.end() :], self.order)
        hours, minutes, seconds, fraction, half = clock.groups()
        hour = int(hours)
        if half and hour <= 12:
            hour = hour % 12 + 12 * (half in "pP")
        micro = int(fraction.ljust(6, "0")) if fraction else 0
        minute, second = int(minutes or 0), int(seconds or 0)
        return datetime(
            day.year, day.month, day.day, hour, minute, second, micro, zone or self.zone
        )


def zone_named(name: str) -> tzinfo | None:
    """A zone from its name, its abbreviation or its offset."""
    lower = name.strip().lower()
    if lower in _HOURS:
        return timezone(timedelta(hours=_HOURS[lower]), name.strip().upper())
    if (offset := _OFFSET.fullmatch(lower)) and int(offset[2]) < 24:
        sign = -1 if offset[1] == "-" else 1
        return timezone(sign * timedelta(hours=int(offset[2]), minutes=int(offset[3] or 0)))
    for spelling in (name.strip(), lower.title()):
        with suppress(ZoneInfoNotFoundError, ValueError, OSError):
            return ZoneInfo(spelling)
    return None


def order_shown(value: str) -> Order | Literal["either"] | None:
    """What a date in figures says about the order of day and month; None where it is no matter."""
    found = NUMERIC_DATE.search(value, 0, _MAX_CHARACTERS)
    if found is None:
        return None
    first, second = int(found[1]), int(found[3])
    if first == second or not 0 < min(first, second) <= 12 or max(first, second) > 31:
        return None
    if second > 12:
        return "month-first"
    # No country writes the month first with dots.
    return "day-first" if first > 12 or found[2] == "." else "either"


@lru_cache(maxsize=8192)
def _day_and_zone(before: str, after: str, order: Order | None) -> tuple[date, tzinfo | None]:
    """From what stands on each side of the time of day, which few rows of a file differ in."""
    after = re.sub(r"\(.*\)|\[.*\]", "", unicodedata.normalize("NFKC", after)).strip()
    zone = None
    if named := _ZONE.match(after):
        zone = zone_named(named[1])
        if zone:
            after = after[named.end() :]
        elif named[1].lower() not in ("hrs", "on") and not re.search(r"\d.*\d{4}", after):
            raise ValueError("an unknown zone")
    return _day(_WORDS.findall(f"{before} {after}".lower()), order), zone


def _day(words: list[str], order: Order | None) -> date:
    figures = [word for word in words if word.isdecimal()]
    numbers = list(map(int, figures))
    month = next((_MONTH[word] for word in words if word in _MONTH), None)
    if month is not None:
        day, year = reversed(numbers) if figures and len(figures[0]) == 4 else numbers
    elif figures and len(figures[0]) == 4:
        year, month, day = numbers
    else:
        day, month, year = numbers
        if order == "month-first":
            day, month = month, day
        elif order is None and day != month:
            raise ValueError("day and month could be either way round")
    return date(year + 2000 if year < 70 else year, month, day)
