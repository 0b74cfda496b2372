"""Builds the search index a day at a time, and tells which spans of time can hold a term.

Triggers mark what the index does not cover, so its answers are complete however far behind it is.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import polars as pl
from sqlalchemy import Connection, Result

from db import search_terms
from db.connection import Database
from db.reading import Snapshot
from db.search_terms import Seconds
from db.selection import selecting
from stream.life import Life
from stream.patience import StoppedError

DAY = 86_400
# Unix seconds, from the first up to but not including the second.
Span = tuple[int, int]

_SQL = selecting("search_index")
_POSTS_AT_ONCE = 20_000
_MOST_SPANS = 2_048
_MOST_DAYS = 256
_NO_SECONDS: Seconds = np.array([], np.uint32)


def build_next(database: Database, life: Life | None = None, *, wait_seconds: int = 60) -> bool:
    """Index the newest day that is due. False if none is.

    A day with a few new posts is due after `wait_seconds`, since reading those is cheap.
    """
    with database.transaction() as connection:
        due = connection.execute(_SQL["next_day"], {"wait_seconds": wait_seconds}).first()
        if due is None:
            return False
        day = {"watch": due.watch, "day": due.day}
        streamed = {"stream_results": True, "max_row_buffer": _POSTS_AT_ONCE}
        with connection.execute(_SQL["posts_of_day"], day, execution_options=streamed) as posts:
            shards = search_terms.encode(_frames(posts, life or Life()))

    def save(connection: Connection) -> None:
        if connection.execute(_SQL["unmark"], day | {"marks": due.marks}).rowcount < len(due.marks):
            connection.rollback()  # a post was erased or edited meanwhile
        else:
            rows = {"shards": list(shards), "entries": list(shards.values())}
            connection.execute(_SQL["save_day"], day | rows)

    database.write(save)
    return True


def _frames(posts: Result[Any], life: Life) -> Iterator[pl.DataFrame]:
    for rows in posts.partitions(_POSTS_AT_ONCE):
        if life.stopping:
            raise StoppedError
        life.beat()
        yield pl.DataFrame(dict(zip(posts.keys(), zip(*rows, strict=True), strict=True)))


def is_behind(snapshot: Snapshot, watch: str) -> bool:
    """Whether so much is unindexed that a search could be slow."""
    return bool(snapshot.scalar(_SQL["is_behind"], {"watch": watch}))


def with_all(
    snapshot: Snapshot, watch: str, terms: Sequence[str], within: Span
) -> Iterator[list[Span]]:
    """Batches of spans, newest first, outside which no post has all the terms."""
    start, end = within
    days = range((end - 1) // DAY, start // DAY - 1, -1)
    many_days, many_spans = 2, 128
    while days:
        some, days = days[:many_days], days[many_days:]
        many_days = min(many_days * 4, _MOST_DAYS)
        found: dict[int, Seconds] | None = None
        for term in terms:
            wanted = dict.fromkeys(some if found is None else found, (term,))
            found = _both(found, _seconds(snapshot, watch, wanted))
        batch: list[Span] = []
        for first, last in _spans(snapshot, watch, some, found or {}):
            if first < end and last > start:
                batch.append((first, last))
            # An unindexed span can be a whole day, so the caller gets to stop after each.
            if batch and (len(batch) >= many_spans or last - first > 1):
                yield batch
                batch, many_spans = [], min(many_spans * 4, _MOST_SPANS)
        if batch:
            yield batch


def with_any(snapshot: Snapshot, watch: str, wanted: Mapping[int, Collection[str]]) -> list[Span]:
    """The spans outside which no post has any of the terms wanted for its day."""
    return list(_spans(snapshot, watch, list(wanted), _seconds(snapshot, watch, wanted)))


def _both(known: dict[int, Seconds] | None, more: dict[int, Seconds]) -> dict[int, Seconds]:
    if known is None:
        return more
    shared = {day: np.intersect1d(known[day], more[day], assume_unique=True) for day in more}
    return {day: seconds for day, seconds in shared.items() if seconds.size}


def _seconds(
    snapshot: Snapshot, watch: str, wanted: Mapping[int, Collection[str]]
) -> dict[int, Seconds]:
    hashes = {day: {search_terms.hashed(term) for term in terms} for day, terms in wanted.items()}
    keys = {
        (day, shard) for day in hashes for h in hashes[day] for shard in search_terms.shards_of(h)
    }
    if not keys:
        return {}
    days, shards = map(list, zip(*keys, strict=True))
    found = defaultdict(list)
    rows = snapshot.execute(_SQL["shards"], {"watch": watch, "days": days, "shards": shards})
    for day, shard, entries in rows:
        if (seconds := search_terms.decode(shard, entries, hashes[day])).size:
            found[day].append(seconds)
    return {day: np.unique(np.concatenate(parts)) for day, parts in found.items()}


def _spans(
    snapshot: Snapshot, watch: str, days: Sequence[int], found: Mapping[int, Seconds]
) -> Iterator[Span]:
    rows = snapshot.execute(_SQL["unindexed"], {"watch": watch, "days": list(days)})
    unindexed = {day: (first, end) for day, first, end in rows}
    for day in sorted({*found, *unindexed}, reverse=True):
        midnight, seconds = day * DAY, found.get(day, _NO_SECONDS)[::-1]
        first, end = unindexed.get(day, (0, 0))
        yield from ((midnight + s, midnight + s + 1) for s in seconds[seconds >= end].tolist())
        if end:
            yield midnight + first, midnight + end
        yield from ((midnight + s, midnight + s + 1) for s in seconds[seconds < first].tolist())
