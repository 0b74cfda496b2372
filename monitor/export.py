"""Posts as CSV or JSON lines, streamed. `replay` reads both back."""

import io
from collections.abc import Iterator
from typing import IO, Literal

import polars as pl

from db import export
from db.connection import Database
from db.reading import snapshot
from db.selection import Selection
from stream import spreadsheet

Style = Literal["csv", "jsonl"]


def write(
    database: Database, selection: Selection, style: Style, out: IO[bytes], *, masked: bool
) -> Iterator[int]:
    """Writes a batch at each step, and yields how many posts it held."""
    schema = export.columns(masked=masked)
    if style == "csv":
        spreadsheet.write_csv([schema.to_frame()], out)
    yield 0
    with snapshot(database) as reading:
        for lines in export.json_lines(reading, selection, masked=masked):
            data = "\n".join([*lines, ""]).encode()
            out.write(_csv_rows(pl.read_ndjson(data, schema=schema)) if style == "csv" else data)
            yield len(lines)


def chunks(
    database: Database, selection: Selection, style: Style, *, masked: bool
) -> Iterator[bytes]:
    buffer = io.BytesIO()
    for _ in write(database, selection, style, buffer, masked=masked):
        yield buffer.getvalue()
        buffer.seek(0)
        buffer.truncate()


def _csv_rows(posts: pl.DataFrame) -> bytes:
    table = io.BytesIO()
    spreadsheet.write_csv([posts], table)
    return table.getvalue().partition(b"\n")[2]
