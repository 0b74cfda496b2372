"""Settles how a table's times are read: in which zone, and whether the day comes first."""

import re
from collections.abc import Sequence
from datetime import UTC, tzinfo

from producers.archives import columns
from producers.archives.table import Table
from producers.archives.times import NUMERIC_DATE, Clock, Order, order_shown, zone_named
from producers.x.text import id_time
from stream.errors import TracksideError

_ZONE_IN_NAME = re.compile(r"(?:UTC|GMT|utc|gmt|Utc)(?: ?[+-][\d:]+)?|(?<![A-Z])(?:IST|EAT)\b")
_FIX = "Set --date-order to day-first or month-first."


def stated_zone(table: Table, column: int) -> tzinfo | None:
    """The zone in the column's name, or in a title row such as ExportComments writes."""
    if named := _ZONE_IN_NAME.search(table.header[column]):
        return zone_named(named[0])
    for row in table.titles:
        label, _, value = ":".join(filter(None, row)).partition(":")
        if columns.key(label) == "timezone":
            return zone_named(value.lstrip(":"))
    return None


def ids_show_utc(ids: Sequence[str], times: Sequence[str], order: Order | None) -> bool:
    """X's ids hold their own time, so they show when a collector saved UTC without saying so."""
    clock = Clock(UTC, order)
    gaps = [
        abs(id_time(int(one)) - time.timestamp())
        for one, time in zip(ids, map(clock.read, times), strict=True)
        if time and len(one) in (18, 19) and one.isdecimal()
    ]
    return sum(gap < 61 for gap in gaps) > 0.9 * len(gaps)


def date_order(name: str, table: Table, column: int, sample: Sequence[str]) -> Order | None:
    """Reads as far into the table as it takes. Raises TracksideError where it cannot be told."""
    if any(sample) and not any(map(NUMERIC_DATE.search, sample)):
        return None
    shown: dict[str, str] = {}
    for block in table.blocks():
        for line, row in zip(block.lines, block.rows, strict=True):
            if order := order_shown(row[column]):
                shown.setdefault(order, f"{row[column].strip()!r} on line {line}")
        if "day-first" in shown and "month-first" in shown:
            raise TracksideError(
                f"{name} has both {shown['day-first']} and {shown['month-first']}. {_FIX}"
            )
        if "day-first" in shown or "month-first" in shown:
            return "day-first" if "day-first" in shown else "month-first"
    if shown:
        raise TracksideError(f"In {name}, {shown['either']} could be either way round. {_FIX}")
    return None
