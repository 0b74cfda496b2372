"""What the desk reads around a post, and what it records."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import timedelta
from typing import Literal, NamedTuple

from db import search, search_index
from db.connection import Database
from db.reading import Snapshot
from db.search import Key, StoredPost
from db.selection import Selection, selecting

Action = Literal["acknowledge", "resolve", "reopen"]

_SQL = selecting("desk")
_MOST_AROUND = 3_000
_DAYS_AROUND = (-1, 0, 1, 2)


class ResponseTimes(NamedTuple):
    """Of the posts taken up in the last 24 hours. The times are medians."""

    acknowledged: int
    resolved: int
    to_acknowledge: timedelta | None
    to_resolve: timedelta | None


def around(snapshot: Snapshot, watch: str, posts: Sequence[StoredPost]) -> list[StoredPost]:
    """These posts, what their authors wrote in the days around them, and the official replies."""
    known = {post.key: post for post in posts}
    # The second round finds the replies to what the first one found.
    for with_authors in (True, False):
        asking = [post for post in known.values() if post.voice != "official"]
        authors = {name for post in asking if (name := _name(post))} if with_authors else set()
        wanted = {
            "watch": watch,
            "authors": list(authors),
            "handles": [author.lstrip("@").lower() for author in authors],
            "post_ids": [post.post_id for post in asking],
            "most": _MOST_AROUND,
        }
        spans = search_index.with_any(snapshot, watch, _terms_by_day(asking, with_authors))
        found = search.read(snapshot, _SQL["around"], wanted | search.span_parameters(spans))
        if with_authors and any(post.posted_at is None for post in asking):
            found += search.read(snapshot, _SQL["undated_replies"], wanted)
        new = {post.key: post for post in found if post.key not in known}
        known |= new
        if all(post.voice == "official" for post in new.values()):
            break
    return list(known.values())


def _name(post: StoredPost) -> str | None:
    return post.author or post.author_id


def _terms_by_day(posts: Sequence[StoredPost], with_authors: bool) -> dict[int, set[str]]:
    wanted = defaultdict(set)
    for post in posts:
        if post.posted_at:
            terms = [f"reply:{post.post_id}"]
            if with_authors and (name := _name(post)):
                terms += [f"author:{name}", f"to:{name.lstrip('@')}"]
            for offset in _DAYS_AROUND:
                wanted[int(post.posted_at.timestamp()) // search_index.DAY + offset].update(terms)
    return wanted


def last_resolved(snapshot: Snapshot, selection: Selection, most: int) -> list[StoredPost]:
    return search.read(snapshot, _SQL["last_resolved"], selection.parameters() | {"most": most})


def response_times(snapshot: Snapshot, watch: str) -> ResponseTimes:
    return ResponseTimes(*snapshot.execute(_SQL["response_times"], {"watch": watch}).one())


def handle(
    database: Database, watch: str, keys: Sequence[Key], action: Action, note: str = ""
) -> int:
    """Returns how many of the posts are still stored."""
    row = {"watch": watch, "action": action, "note": note} | search.key_parameters(keys)
    return database.write(lambda connection: connection.execute(_SQL["handle"], row).rowcount)
