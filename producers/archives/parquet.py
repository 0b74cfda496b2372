"""A Parquet file as a table, with the fields of structs joined by dots."""

from collections.abc import Iterator
from functools import partial
from itertools import count
from typing import Any

import polars as pl

from producers.archives.files import File, NotPostsError
from producers.archives.table import Block, Table
from stream.spreadsheet import LIST_SEPARATOR

MAGIC = b"PAR1"
_ROWS_AT_ONCE = 50_000
_BLOCK_ROWS = 2_000


def table(file: File) -> Table:
    return Table("Parquet", _slice(file, 0, 0).columns, partial(_blocks, file))


def _blocks(file: File) -> Iterator[Block]:
    lines = count(1)
    for offset in count(0, _ROWS_AT_ONCE):
        frame = _slice(file, offset, _ROWS_AT_ONCE)
        for part in frame.iter_slices(_BLOCK_ROWS):
            yield Block([next(lines) for _ in range(part.height)], list(map(list, part.rows())))
        if frame.height < _ROWS_AT_ONCE:
            return


def _slice(file: File, offset: int, length: int) -> pl.DataFrame:
    try:
        with file.open_raw() as raw:
            frame = pl.scan_parquet(raw).slice(offset, length)
            cells = [
                cell.fill_null("")
                for name, kind in frame.collect_schema().items()
                for cell in _cells(pl.col(name), name, kind)
            ]
            return frame.select(cells).collect()
    except pl.exceptions.PolarsError as error:
        raise NotPostsError(
            f"Cannot read {file.name} as Parquet: {error}. Get a new copy."
        ) from None


def _cells(column: pl.Expr, name: str, kind: Any) -> Iterator[pl.Expr]:
    if isinstance(kind, pl.Struct):
        for field in kind.fields:
            yield from _cells(column.struct.field(field.name), f"{name}.{field.name}", field.dtype)
    elif isinstance(kind, pl.List) and not kind.inner.is_nested():
        yield column.cast(pl.List(pl.String)).list.join(LIST_SEPARATOR).alias(name)
    elif not kind.is_nested() and kind not in (pl.Binary, pl.Duration):
        yield column.cast(pl.String).alias(name)
