"""A file with all its columns, for training and evaluation."""

import logging
from contextlib import ExitStack
from dataclasses import dataclass
from datetime import UTC
from pathlib import Path

import polars as pl

from producers.archives import json_table, reading
from producers.archives.files import find
from producers.archives.options import Options
from producers.archives.rows import Reader
from producers.archives.text import Text
from stream.errors import TracksideError
from stream.watch import Watch

log = logging.getLogger(__name__)
_POSTS = pl.Schema(
    {
        "line": pl.Int64(),
        "text": pl.String(),
        "posted_at": pl.Datetime("us", "UTC"),
        "author": pl.String(),
        "media": pl.String(),
    }
)


@dataclass
class Dataset:
    """Two frames with the same rows, so that a user's column can have any name."""

    # Every column as text, under its own name. An empty cell is "", and a list is joined by "|".
    columns: pl.DataFrame
    # line, text, posted_at, author and media; the last three are null where unknown.
    posts: pl.DataFrame
    description: str


def read_dataset(path: str | Path, watch: Watch, text_column: str | None = None) -> Dataset:
    """Read whatever `replay` can, whole. Bad rows are logged by line and left out."""
    options = Options({"text": text_column} if text_column else {}, to_store=False)
    parts, descriptions = [], dict[str, None]()
    with ExitStack() as stack:
        for file in find([path], stack):
            tables = reading.contents(file, options)
            if isinstance(tables, Text):
                tables = [json_table.table(tables, text_column)]
            for name, reader in reading.readers(file, tables, watch, options):
                parts.append(_frames(name, reader))
                descriptions[reader.describe()] = None
    if not parts:
        raise TracksideError(f"{path} holds no file of posts.")
    columns = pl.concat([cells for cells, _ in parts], how="diagonal").fill_null("")
    return Dataset(columns, pl.concat([posts for _, posts in parts]), "; ".join(descriptions))


def _frames(name: str, reader: Reader) -> tuple[pl.DataFrame, pl.DataFrame]:
    blocks = list(reader.table.blocks())
    if bad := [one for block in blocks for one in block.bad]:
        log.warning("%d rows left out. The first is %s:%d: %s.", len(bad), name, *bad[0][::2])
    rows = reader.restored([row for block in blocks for row in block.rows])
    names: list[str] = []
    for number, given in enumerate(map(str.strip, reader.table.header), 1):
        names.append(given if given and given not in names else f"{given or 'column'}_{number}")
    cells = {name: [row[at] for row in rows] for at, name in enumerate(names)}
    posts = {
        "line": [line for block in blocks for line in block.lines],
        "text": reader.texts(rows),
        "posted_at": [time and time.astimezone(UTC) for time in reader.times(rows)],
        "author": [author or None for author in reader.authors(rows)],
        "media": [media.strip() or None for media in reader.cells(rows, "media")],
    }
    return pl.DataFrame(cells, dict.fromkeys(names, pl.String)), pl.DataFrame(posts, _POSTS)
