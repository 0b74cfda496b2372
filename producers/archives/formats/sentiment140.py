"""The Sentiment140 data set, which has no header."""

from producers.archives.table import Layout, Table
from producers.archives.times import Clock

_HEADER = ["polarity", "id", "date", "query", "user", "text"]


def layout(table: Table) -> Layout | None:
    match [cell.strip() for cell in table.header]:
        case ["0" | "2" | "4", number, date, _, _, _, *rest] if number.isdecimal() and not any(
            rest
        ):
            if Clock(order="day-first").read(date):
                return Layout("Sentiment140", header=_HEADER + rest, source="x")
    return None
