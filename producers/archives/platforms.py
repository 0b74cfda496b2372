"""Tells which platform a table's posts are from, and finds a post's own id in its link."""

import re
import time
from collections import Counter
from collections.abc import Sequence
from itertools import chain

from producers.archives.table import Table
from producers.x.text import id_time

UNKNOWN = "file"
_HOSTS = {
    "x": r"(?:twitter|x)\.com",
    "facebook": r"(?:facebook|fb)\.com",
    "instagram": r"instagram\.com",
    "bluesky": r"bsky\.app",
    "youtube": r"youtube\.com|youtu\.be",
    "tiktok": r"tiktok\.com",
}
_LINK = re.compile(
    r"\s*(?:https?://)?(?:[\w-]+\.)*(?:"
    + "|".join(f"(?P<{name}>{host})" for name, host in _HOSTS.items())
    + ")/"
)
_IN_LINK = {
    "x": re.compile(r"/status(?:es)?/(\d+)"),
    "facebook": re.compile(r".*[?&](?:reply_)?comment_id=(\d+)"),
    "instagram": re.compile(r".*/[cr]/(\d+)"),
}
_FACEBOOK_POST = re.compile(r"(?:/posts/|/videos/|/permalink/|fbid=)(\d+)")
_X_NAME = re.compile(r"tweet|twitter|screen.?name|status.?id", re.IGNORECASE)
_PAGE_NAME = re.compile(r"(profile|author|user|start|page|video).*(url|link)", re.IGNORECASE)
_X_ID = re.compile(r"\d{18,19}")


def of_link(link: str) -> str | None:
    if link.startswith("at://"):
        return "bluesky"
    found = _LINK.match(link[:100])
    return found.lastgroup if found else None


def id_in_link(link: str, source: str) -> str | None:
    """None for a link to the post that a comment stands under, which is not the comment's id."""
    found = _IN_LINK[source].search(link[:1000]) if source in _IN_LINK else None
    if found and source == "facebook" and (post := _FACEBOOK_POST.search(link)):
        return f"{post[1]}_{found[1]}"
    return found[1] if found else None


def of_table(
    table: Table, sample: Sequence[Sequence[str]], ids: Sequence[str], links: Sequence[str]
) -> str:
    """The evidence, strongest first: the posts' links, a title's, names, other links, the ids."""
    in_titles = (of_link(cell) for row in table.titles for cell in row)
    in_columns = (
        _of_links([row[column] for row in sample[:20]])
        for column, name in enumerate(table.header)
        if _PAGE_NAME.search(name[:100])
    )
    named = "x" if any(map(_X_NAME.search, table.header)) else None
    # TikTok's ids are as long as X's, but would date from decades ahead.
    issued = [one for one in ids if _X_ID.fullmatch(one) and id_time(int(one)) < time.time()]
    numbered = "x" if len(issued) > sum(map(bool, ids)) / 2 else UNKNOWN
    evidence = chain([_of_links(links), _of_links(ids)], in_titles, [named], in_columns)
    return next(filter(None, evidence), numbered)


def _of_links(cells: Sequence[str]) -> str | None:
    found = Counter(of_link(cell) for cell in cells if cell)
    return next((source for source in found if found[source] > 0.9 * found.total()), None)
