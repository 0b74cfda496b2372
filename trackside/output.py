"""Rows on standard output: a table for people, CSV or JSON for programs."""

import re
import sys
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime, timedelta
from decimal import Decimal
from itertools import chain
from types import NoneType
from typing import Any

import msgspec
from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

Batches = Iterable[Sequence[Sequence[Any]]]
# A post could otherwise send commands to the terminal.
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_TABLE_ROWS = 1_000
_WIDTH_IN_A_PIPE = 160
# With more columns than fit, each row is shown as a list.
_NARROWEST_COLUMN = 9
_json = msgspec.json.Encoder(decimal_format="number", enc_hook=str)


def table(columns: Sequence[str], rows: Sequence[Sequence[Any]], title: str | None = None) -> None:
    console = Console(width=None if sys.stdout.isatty() else _WIDTH_IN_A_PIPE)
    if title:
        console.print(Text(title, style="bold"))
    if len(columns) * _NARROWEST_COLUMN <= console.width or not rows:
        console.print(_grid(columns, rows), "")
        return
    for number, row in enumerate(rows, 1):
        console.print(_grid([f"row {number}", ""], list(zip(columns, row, strict=True))), "")


def _grid(columns: Sequence[str], rows: Sequence[Sequence[Any]]) -> Table:
    grid = Table(box=box.SIMPLE_HEAD, show_edge=False)
    for index, column in enumerate(columns):
        numeric = all(type(row[index]) in (int, float, Decimal, NoneType) for row in rows)
        grid.add_column(Text(column), justify="right" if numeric else "left", overflow="fold")
    for row in rows:
        grid.add_row(*(Text(_CONTROL.sub("\ufffd", _for_people(value))) for value in row))
    return grid


def tables(named: Mapping[str, Sequence[Mapping[str, Any]]], prefix: str = "") -> None:
    """Each that has rows, under its name."""
    for name, rows in named.items():
        if rows:
            title = f"{prefix}{name.replace('_', ' ')}".capitalize()
            table(list(rows[0]), [list(row.values()) for row in rows], title)


def write_table(columns: Sequence[str], batches: Batches) -> None:
    rows: list[Sequence[Any]] = []
    for batch in batches:
        rows += batch
        if len(rows) > _TABLE_ROWS:
            print(f"The first {_TABLE_ROWS:,} rows; --format csv gives all.", file=sys.stderr)
            break
    table(columns, rows[:_TABLE_ROWS])


def write_json(columns: Sequence[str], batches: Batches) -> None:
    """An array of objects. Bytes are in Base64."""
    keys = _distinct(columns)
    opening = b"["
    for batch in batches:
        objects = (_json.encode(dict(zip(keys, row, strict=True))) for row in batch)
        sys.stdout.buffer.write(opening + b",\n".join(objects))
        opening = b",\n"
    sys.stdout.buffer.write(b"[]\n" if opening == b"[" else b"]\n")


def write_csv(columns: Sequence[str], batches: Batches) -> None:
    """Safe to open in a spreadsheet."""
    import polars as pl

    from stream import spreadsheet

    names = _distinct(columns)
    frames = (
        pl.DataFrame(
            {name: [_cell(row[at]) for row in rows] for at, name in enumerate(names)}, strict=False
        )
        for rows in chain([[]], batches)
    )
    spreadsheet.write_csv(frames, sys.stdout.buffer)


def _distinct(columns: Sequence[str]) -> list[str]:
    """Two columns of one name, as `count(*), count(x)` gives, must not overwrite each other."""
    return [
        name if columns.index(name) == index else f"{name}_{index + 1}"
        for index, name in enumerate(columns)
    ]


def _cell(value: Any) -> Any:
    match value:
        case None | int() | float() | str():
            return value
        case Decimal():
            return int(value) if value.as_tuple().exponent == 0 else float(value)
        case datetime():
            return value.isoformat()
        case list():
            return [str(item) for item in value]
        case dict():
            return _json.encode(value).decode()
    return _for_people(value)


def _for_people(value: Any) -> str:
    match value:
        case None:
            return ""
        case float():
            return f"{value:.3f}"
        case datetime():
            return value.isoformat(" ", "seconds")
        case timedelta():
            return str(timedelta(seconds=round(value.total_seconds())))
        case list():
            return ", ".join(map(_for_people, value))
        case bytes() | memoryview():
            return bytes(value).decode(errors="backslashreplace")
    return str(value)
