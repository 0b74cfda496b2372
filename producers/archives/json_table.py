"""JSON records of no known format as a table, with nested keys joined by dots."""

from collections.abc import Iterator
from functools import lru_cache, partial
from itertools import islice
from typing import Any

from producers.archives import columns, json_records
from producers.archives.table import Bad, Block, Table
from producers.archives.text import Text
from stream.errors import BadRecordError
from stream.spreadsheet import LIST_SEPARATOR

_MAX_DEPTH = 8
_MAX_COLUMNS = 2_000
_HEADER_BLOCKS = 16
_WRAPPERS = {"data", "results", "items", "records", "rows", "posts", "tweets", "messages"}
_THREADS = {"replies", "comments", "latestcomments", "topcomments", "children", "childcomments"}


def table(text: Text, text_column: str | None) -> Table:
    names: dict[str, None] = {}
    for _, records in islice(_records(text, text_column), _HEADER_BLOCKS):
        for _, _, cells in records:
            if len(names) < _MAX_COLUMNS and not cells.keys() <= names.keys():
                names |= dict.fromkeys(cells)
    header = list(names)[:_MAX_COLUMNS]
    return Table("JSON", header, partial(_blocks, text, text_column, header))


def cell(value: Any) -> str:
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, list):
        return LIST_SEPARATOR.join(cell(v) for v in value if not isinstance(v, dict | list))
    return "" if value is None else str(value)


def _blocks(text: Text, text_column: str | None, header: list[str]) -> Iterator[Block]:
    texts = {name for name in header if _names_text(name, text_column)}
    for bad, records in _records(text, text_column):
        block = Block(bad=bad)
        for line, raw, cells in records:
            if not cells or (texts and texts.isdisjoint(cells)):
                bad.append(Bad(line, raw, "the record has no text"))
            else:
                block.lines.append(line)
                block.rows.append([cells.get(name, "") for name in header])
        yield block


def _records(
    text: Text, text_column: str | None
) -> Iterator[tuple[list[Bad], list[tuple[int, str, dict[str, str]]]]]:
    for block in json_records.split(text):
        bad, records = [], []
        for record in block:
            if isinstance(record, Bad):
                bad.append(record)
                continue
            line, raw = record
            try:
                value = json_records.load(raw)
            except BadRecordError as error:
                bad.append(Bad(line, raw, str(error)))
                continue
            if not isinstance(value, dict):
                value = {"text": value} if isinstance(value, str) else {}
            found = list(_posts_in(value, text_column, 0))
            records += [(line, raw if len(found) == 1 else str(cells), cells) for cells in found]
        yield bad, records


def _posts_in(
    record: dict[str, Any], text_column: str | None, depth: int
) -> Iterator[dict[str, str]]:
    """The record and its replies or, if it only wraps lists of posts, those."""
    cells: dict[str, str] = {}
    lists: dict[str, list[Any]] = {}
    _flatten(record, "", depth, cells, lists)
    if not lists:
        yield cells
    elif _has_text(cells, text_column) and _WRAPPERS.isdisjoint(lists):
        yield cells
        for name, items in lists.items():
            if columns.key(name.removesuffix(".data")) in _THREADS:
                yield from _each(items, text_column, depth)
    else:
        inner = [list(_each(items, text_column, depth)) for items in lists.values()]
        with_text = [rows for rows in inner if any(_has_text(row, text_column) for row in rows)]
        for rows in with_text or [max(inner, key=len)]:
            yield from rows


def _has_text(cells: dict[str, str], text_column: str | None) -> bool:
    return any(
        _names_text(name, text_column) and value not in ("true", "false")
        for name, value in cells.items()
    )


def _each(items: list[Any], text_column: str | None, depth: int) -> Iterator[dict[str, str]]:
    for item in items:
        yield from _posts_in(item if isinstance(item, dict) else {}, text_column, depth + 1)


def _flatten(
    record: dict[str, Any],
    prefix: str,
    depth: int,
    cells: dict[str, str],
    lists: dict[str, list[Any]],
) -> None:
    for name, value in record.items():
        if type(value) is str:
            cells[prefix + name] = value
        elif isinstance(value, dict):
            if depth < _MAX_DEPTH:
                _flatten(value, f"{prefix}{name}.", depth + 1, cells, lists)
        elif isinstance(value, list) and value and isinstance(value[0], dict):
            if depth < _MAX_DEPTH:
                lists[prefix + name] = value
        else:
            cells[prefix + name] = cell(value)


@lru_cache(maxsize=_MAX_COLUMNS)
def _names_text(name: str, text_column: str | None) -> bool:
    return columns.names_text(name, text_column)
