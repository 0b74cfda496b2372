"""JSON records of no known format as a table."""

from collections.abc import Iterator
from functools import partial
from itertools import islice

from producers.archives import columns, json_records
from producers.archives.files import NotPostsError
from producers.archives.json_shapes import Cells, posts_in
from producers.archives.table import Bad, Block, Table
from producers.archives.text import Text
from stream.errors import BadRecordError

_MAX_COLUMNS = 2_000
_HEADER_BLOCKS = 8
_BLOCK_ROWS = 2_000


def table(text: Text, text_column: str | None) -> Table:
    """Its columns are the keys of the first two megabytes of records."""
    names: dict[str, None] = {}
    first_bad = None
    for bad, records in islice(_records(text, text_column), _HEADER_BLOCKS):
        first_bad = first_bad or next(iter(bad), None)
        for _, _, cells in records:
            if len(names) < _MAX_COLUMNS and not cells.keys() <= names.keys():
                names |= dict.fromkeys(cells)
    if not names:
        cause = f": line {first_bad.line}: {first_bad.reason}" if first_bad else ""
        raise NotPostsError(f"{text.file.name} holds no readable record{cause}.")
    header = list(names)[:_MAX_COLUMNS]
    return Table("JSON", header, partial(_blocks, text, text_column, header))


def _blocks(text: Text, text_column: str | None, header: list[str]) -> Iterator[Block]:
    texts = {name for name in header if columns.names_text(name, text_column)}
    usual = [header[column] for column in columns.candidates(header, "text")]
    for bad, records in _records(text, text_column):
        block = Block(bad=bad)
        for line, raw, cells in records:
            if not cells or (texts and texts.isdisjoint(cells)):
                block.bad.append(Bad(line, raw or str(cells), "the record has no text"))
                continue
            # Records can differ in what they call the text, as a post and its comments do.
            if usual and usual[0] not in cells:
                cells[usual[0]] = next((cells[name] for name in usual if name in cells), "")
            block.lines.append(line)
            block.rows.append([cells.get(name, "") for name in header])
            if len(block.rows) == _BLOCK_ROWS:
                yield block
                block = Block()
        yield block


def _records(
    text: Text, text_column: str | None
) -> Iterator[tuple[list[Bad], list[tuple[int, str, Cells]]]]:
    for block in json_records.split(text):
        bad, records = [], []
        for record in block:
            if isinstance(record, Bad):
                bad.append(record)
                continue
            line, raw = record
            try:
                found = posts_in(json_records.load(raw), text_column)
            except BadRecordError as error:
                bad.append(Bad(line, raw, str(error)))
            else:
                records += [(line, raw if len(found) == 1 else "", cells) for cells in found]
        if block:
            yield bad, records
