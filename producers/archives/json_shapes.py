"""Finds the posts in JSON of no known format, each flat, with nested keys joined by dots."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any

from producers.archives import columns
from stream.spreadsheet import LIST_SEPARATOR

Cells = dict[str, str]
WRAPPERS = {"data", "results", "items", "records", "rows", "posts", "tweets", "messages"}
_THREADS = {"replies", "comments", "latestcomments", "topcomments", "children", "childcomments"}
_MAX_DEPTH = 8
_names_text = lru_cache(maxsize=4096)(columns.names_text)


def cell(value: Any) -> str:
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, list):
        return LIST_SEPARATOR.join(cell(v) for v in value if not isinstance(v, dict | list))
    return "" if value is None else str(value)


def posts_in(value: Any, text_column: str | None, depth: int = 0) -> list[Cells]:
    """The record and its replies or, if it only wraps posts, those."""
    if not isinstance(value, dict):
        return [{"text": value} if isinstance(value, str) else {}]
    if depth == 0 and (records := _unfolded(value, text_column)) is not None:
        return list(_each(records, text_column, depth))
    cells: Cells = {}
    lists: dict[str, list[Any]] = {}
    _flatten(value, "", depth, cells, lists)
    if not lists:
        return [] if value.get("data") == [] else [cells]
    if _has_text(cells, text_column) and WRAPPERS.isdisjoint(lists):
        threads = (lists[n] for n in lists if columns.key(n.removesuffix(".data")) in _THREADS)
        return [cells, *(reply for one in threads for reply in _each(one, text_column, depth))]
    inner = [list(_each(items, text_column, depth)) for items in lists.values()]
    with_text = [rows for rows in inner if any(_has_text(row, text_column) for row in rows)]
    return [row for rows in with_text or [max(inner, key=len)] for row in rows]


def _unfolded(value: dict[str, Any], text_column: str | None) -> Iterable[Any] | None:
    """The records of a whole table in one object, in the ways that pandas saves one."""
    if isinstance(value.get("columns"), list) and isinstance(rows := value.get("data"), list):
        names = list(map(str, value["columns"]))
        return (dict(zip(names, r, strict=False)) if isinstance(r, list) else None for r in rows)
    if not value or not all(isinstance(part, dict | list) for part in value.values()):
        return None
    if all(name.isdecimal() for name in value):
        return value.values()
    parts = {n: dict(enumerate(p)) if isinstance(p, list) else p for n, p in value.items()}
    for name, texts in parts.items():
        by_row = all(str(row).isdecimal() and not isinstance(t, dict) for row, t in texts.items())
        if texts and by_row and _names_text(name, text_column):
            return ({name: part.get(row) for name, part in parts.items()} for row in texts)
    return None


def _has_text(cells: Cells, text_column: str | None) -> bool:
    return any(
        _names_text(name, text_column) and value not in ("true", "false")
        for name, value in cells.items()
    )


def _each(items: Iterable[Any], text_column: str | None, depth: int) -> Iterator[Cells]:
    for item in items:
        yield from posts_in(item, text_column, depth + 1)


def _flatten(
    record: dict[str, Any], prefix: str, depth: int, cells: Cells, lists: dict[str, list[Any]]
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
