"""What CSV files, sheets, Parquet and plain JSON have in common: named columns of strings."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from operator import itemgetter
from typing import NamedTuple

SAMPLE_ROWS = 1_000
_MAX_SAMPLE_BLOCKS = 16


class Bad(NamedTuple):
    line: int
    raw: str
    reason: str


@dataclass
class Block:
    """Some rows, the line on which each starts, and the records among them that are not rows."""

    lines: list[int] = field(default_factory=list)
    rows: list[list[str]] = field(default_factory=list)
    bad: list[Bad] = field(default_factory=list)


@dataclass
class Table:
    """Every row is as wide as the header. `titles` are the rows that stand above it."""

    kind: str
    header: list[str]
    read: Callable[[], Iterator[Block]]
    titles: Sequence[Sequence[str]] = ()
    sheet: str | None = None

    def blocks(self) -> Iterator[Block]:
        """Without empty rows and the header, which comes again where files were joined."""
        header = self.header
        for block in self.read():
            if header not in block.rows and all(map(str.strip, map(itemgetter(0), block.rows))):
                yield block
                continue
            kept = [
                number
                for number, row in enumerate(block.rows)
                if row != header and (len(row) == 1 or row[0].strip() or "".join(row).strip())
            ]
            if len(kept) < len(block.rows):
                block.lines = [block.lines[number] for number in kept]
                block.rows = [block.rows[number] for number in kept]
            yield block

    def sample(self) -> list[list[str]]:
        rows: list[list[str]] = []
        for number, block in enumerate(self.blocks(), 1):
            rows += block.rows
            if len(rows) >= SAMPLE_ROWS or number == _MAX_SAMPLE_BLOCKS:
                break
        return rows[:SAMPLE_ROWS]


@dataclass
class Layout:
    """What a format knows about its table. Whatever it leaves out is found as for any table."""

    name: str
    # For a table that has none: the row that was taken for the header is then data.
    header: list[str] | None = None
    columns: dict[str, str] = field(default_factory=dict)
    source: str | None = None
    timezone: str | None = None
    # Undoes what the format's writer did to every cell.
    restore: Callable[[str], str] | None = None
