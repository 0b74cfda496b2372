"""The Sentiment140 data set, which has no header."""

import re

from producers.archives.table import Layout, Table

_HEADER = ["polarity", "id", "date", "query", "user", "text"]
_START = re.compile(r"[024],\d+,\w{3} \w{3} \d\d [\d:]{8} \w+ \d{4}")


def layout(table: Table) -> Layout | None:
    if len(table.header) == len(_HEADER) and _START.fullmatch(",".join(table.header[:3])):
        return Layout("Sentiment140", header=_HEADER, source="x")
    return None
