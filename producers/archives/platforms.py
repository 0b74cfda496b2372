"""Tells which platform a table's posts are from, and finds a post's own id in its link."""

import re
import time
from collections.abc import Sequence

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
_BLUESKY_URI = re.compile(r"at://(did:[^/]+)/app\.bsky\.feed\.post/([\w.~:-]+)")
_IN_LINK = {
    "x": re.compile(r"/status(?:es)?/(\d+)"),
    "facebook": re.compile(r".*[?&](?:reply_)?comment_id=(\d+)"),
    "instagram": re.compile(r".*/[cr]/(\d+)"),
}
_FACEBOOK_POST = re.compile(r"(?:/posts/|/videos/|/permalink/|fbid=)(\d+)")
_X_NAME = re.compile(r"tweet|twitter|screen.?name|status.?id", re.IGNORECASE)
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
    header: Sequence[str], titles: Sequence[str], ids: Sequence[str], links: Sequence[str]
) -> str:
    """The evidence, strongest first: the posts' links, a title's link, column names, the ids."""
    for cells in (links, ids):
        found = [of_link(cell) for cell in cells if cell]
        if found and found[0] and found.count(found[0]) > 0.9 * len(found):
            return found[0]
    if source := next(filter(None, map(of_link, titles)), None):
        return source
    if any(map(_X_NAME.search, header)):
        return "x"
    # TikTok's ids are as long, but would date from decades ahead.
    now = time.time()
    issued = [one for one in ids if _X_ID.fullmatch(one) and id_time(int(one)) < now]
    return "x" if len(issued) > len(ids) / 2 else UNKNOWN
