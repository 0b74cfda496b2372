"""What the dashboard's templates need beyond the shared ones."""

import base64
import hashlib
import re
from collections.abc import Mapping
from urllib.parse import quote

import msgspec
from jinja2 import Environment

from classifier.domains import INTENT, SENTIMENT
from classifier.entities.gazetteer import Station
from db.search import StoredPost
from db.selection import LABEL_FILTERS
from monitor import rendering
from monitor.dashboard.view import PERIODS
from monitor.periods import Period

_WEB_LINK = re.compile(r"https?://\S+", re.IGNORECASE)
_BLUESKY_POST = re.compile(r"at://([^/]+)/app\.bsky\.feed\.post/([^/]+)")


def environment(stations: Mapping[str, Station]) -> Environment:
    made = rendering.environment(stations, "monitor.dashboard")
    made.globals |= {
        "PERIODS": PERIODS,
        "LABEL_FILTERS": LABEL_FILTERS,
        "SENTIMENTS": SENTIMENT.classes,
        "INTENTS": INTENT.classes,
        "Period": Period,
    }
    made.filters |= {"web_link": _web_link, "anchor": _anchor, "keys": _keys}
    return made


def style_hash(templates: Environment) -> str:
    """For the content security policy: the brief carries its style inside it."""
    digest = hashlib.sha256(templates.get_template("brief.css").render().encode()).digest()
    return f"'sha256-{base64.b64encode(digest).decode()}'"


def _web_link(post: StoredPost) -> str | None:
    if post.url and _WEB_LINK.fullmatch(post.url):
        return post.url
    if post.source == "x" and post.post_id.isdecimal():
        return f"https://x.com/i/status/{post.post_id}"
    if bluesky := _BLUESKY_POST.fullmatch(post.post_id):
        return f"https://bsky.app/profile/{quote(bluesky[1], ':')}/post/{quote(bluesky[2])}"
    return None


def _anchor(post: StoredPost) -> str:
    """An id for its element that stays the same from one refresh to the next."""
    return hashlib.blake2s(msgspec.json.encode(post.key), digest_size=8).hexdigest()


def _keys(posts: list[StoredPost]) -> str:
    return msgspec.json.encode([post.key for post in posts]).decode()
