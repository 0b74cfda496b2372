"""Finds the posts of a selection, newest first, a page at a time."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, NamedTuple

from sqlalchemy import TextClause

from db import search_index
from db.reading import Snapshot
from db.search_index import Span
from db.selection import Selection, selecting

_SQL = selecting("search")
_PATIENCE_SECONDS = 5.0
_PATIENCE_SECONDS_WHILE_INDEXING = 0.2

Key = tuple[str, str]


class Position(NamedTuple):
    """A place in the order of a search. Posts without a time come after all the others."""

    posted_at: datetime | None
    source: str
    post_id: str


@dataclass(frozen=True, slots=True)
class StoredPost:
    source: str
    post_id: str
    posted_at: datetime | None
    author: str | None
    author_id: str | None
    text: str
    url: str | None
    reply_to: str | None
    lang: str
    voice: str
    is_repost: bool
    counted: bool
    sentiment: str
    intent: str
    urgent: bool
    corrected: bool
    topics: list[str]
    trains: list[str]
    coaches: list[str]
    stations: list[str]
    places: list[str]
    utilities: list[str]
    pnrs: list[str]
    needs_action: bool
    addressee: str | None
    waiting_since: datetime | None
    acknowledged_at: datetime | None
    resolved_at: datetime | None
    note: str | None

    @property
    def key(self) -> Key:
        return self.source, self.post_id

    @property
    def position(self) -> Position:
        return Position(self.posted_at, self.source, self.post_id)


@dataclass(frozen=True)
class Found:
    """`more` is where to go on, if anywhere. With `paused`, time ran out before the page filled."""

    posts: list[StoredPost]
    more: Position | None = None
    paused: bool = False


def find(
    snapshot: Snapshot, selection: Selection, most: int, after: Position | None = None
) -> Found:
    behind = search_index.is_behind(snapshot, selection.watch)
    deadline = time.monotonic() + (
        _PATIENCE_SECONDS_WHILE_INDEXING if behind else _PATIENCE_SECONDS
    )
    after_time, after_source, after_id = after or (None, None, None)
    wanted = selection.parameters() | {"after_source": after_source}
    posts: list[StoredPost] = []
    if after is None or after_time:
        reached: Position | None = None
        for batch in spans(snapshot, selection, after_time):
            if reached and time.monotonic() > deadline:
                return Found(posts, reached, paused=True)
            page = {"after_time": after_time, "after_id": after_id, "most": most + 1 - len(posts)}
            posts += read(snapshot, _SQL["dated"], wanted | span_parameters(batch) | page)
            if len(posts) > most:
                break
            oldest = datetime.fromtimestamp(batch[-1][0], UTC)
            if after_time is None or oldest < after_time:
                reached = Position(oldest, "", "")
    if selection.undated and len(posts) <= most:
        page = {"after_id": None if after_time else after_id, "most": most + 1 - len(posts)}
        posts += read(snapshot, _SQL["undated"], wanted | page)
    return Found(posts[:most], posts[most - 1].position if len(posts) > most else None)


def by_key(snapshot: Snapshot, watch: str, keys: Sequence[Key]) -> list[StoredPost]:
    return read(snapshot, _SQL["by_key"], {"watch": watch} | key_parameters(keys))


def spans(
    snapshot: Snapshot, selection: Selection, until: datetime | None = None
) -> Iterator[list[Span]]:
    """Batches of spans, newest first, that hold all of the selection's posts with a time."""
    start, end = snapshot.execute(_SQL["extent"], selection.parameters()).one()
    if start is None or not selection.dated:
        return
    within = (start, min(end, int(until.timestamp()) + 1) if until else end)
    if terms := selection.terms():
        yield from search_index.with_all(snapshot, selection.watch, terms, within)
    else:
        yield [within]


def read(snapshot: Snapshot, statement: TextClause, wanted: dict[str, Any]) -> list[StoredPost]:
    return [StoredPost(*row) for row in snapshot.execute(statement, wanted)]


def span_parameters(batch: Sequence[Span]) -> dict[str, Any]:
    return {"firsts": [first for first, _ in batch], "ends": [end for _, end in batch]}


def key_parameters(keys: Sequence[Key]) -> dict[str, Any]:
    return {"sources": [source for source, _ in keys], "post_ids": [post_id for _, post_id in keys]}
