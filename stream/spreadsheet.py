"""CSV that a spreadsheet opens without running a post as a formula or rounding an id.

A cell at risk gets an apostrophe in front, which is how spreadsheets themselves mark text.
"""

import codecs
import re
from collections.abc import Iterable
from typing import IO

import polars as pl

LIST_SEPARATOR = "|"
# A formula; a number that would lose digits or a leading zero; or one of those already marked.
_AT_RISK = r"'*(?:[ \t\r\n]*[=+\-@＝＋－＠]|[\t\r]|[0-9]{12,}$|0[0-9]+$)"
_MARKED = re.compile(f"'{_AT_RISK}".replace("$", r"\Z"))


def write_csv(frames: Iterable[pl.DataFrame], out: IO[bytes]) -> None:
    """Write batches with the same columns as one table. Numeric columns stay numbers."""
    # Without this mark Excel garbles Hindi and emoji; programs reading a pipe do not expect it.
    if out.seekable() and out.tell() == 0:
        out.write(codecs.BOM_UTF8)
    for number, frame in enumerate(frames):
        lists = [name for name, kind in frame.schema.items() if kind == pl.List]
        cells = frame.with_columns(pl.col(lists).cast(pl.List(pl.String)).list.join(LIST_SEPARATOR))
        cells = cells.with_columns(_marked(pl.col(pl.String)))
        if number == 0:
            names = pl.select(_marked(pl.lit(pl.Series(frame.columns, dtype=pl.String))))
            out.write(names.transpose().write_csv(include_header=False).encode())
        out.write(cells.write_csv(include_header=False, datetime_format="%+").encode())


def restore(cell: str) -> str:
    """The text that `write_csv` was given for this cell."""
    return cell[1:] if _MARKED.match(cell) else cell


def _marked(text: pl.Expr) -> pl.Expr:
    return text.str.replace(f"^{_AT_RISK}", "'${0}")
