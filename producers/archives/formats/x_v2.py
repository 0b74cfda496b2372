"""X API v2: search pages, stream lines, and posts that twarc has flattened."""

import re
from collections.abc import Sequence
from typing import Any

from producers.x import parse as x
from stream.errors import BadRecordError
from stream.events import Event

NAME = "X API v2"
_TIME = re.compile(r"[\d-]{10}[T ][\d:.]{8,}(Z|[+-]\d\d:?\d\d)")
_OWN_KEYS = {"referenced_tweets", "referenced_posts", "note_tweet", "note_post", "__twarc"}
_OWN_KEYS |= {"edit_history_tweet_ids", "edit_history_post_ids", "public_metrics"}


def recognises(record: dict[str, Any]) -> bool:
    data = record.get("data", record)
    post = data[0] if isinstance(data, list) and data else data
    if not isinstance(post, dict) or "text" not in post or not str(post.get("id")).isdecimal():
        return False
    # A collector that adds fields of its own, or rewrites times, is better read as a table.
    if not isinstance(post.get("author", {}), dict) or "username" in post:
        return False
    if "created_at" in post and not _TIME.fullmatch(str(post["created_at"])):
        return False
    if not _OWN_KEYS.isdisjoint(post):
        return True
    # Other programs write "id" and "text" too, and their 1, 2, 3 must not pass for X's ids.
    is_like_x = len(str(post["id"])) >= 18 or str(post.get("created_at")).endswith(".000Z")
    if data is record:
        return is_like_x and "author_id" in post
    if (
        "includes" in record
        or "matching_rules" in record
        or "result_count" in str(record.get("meta"))
    ):
        return True
    return is_like_x and post.keys() <= {"id", "text", "created_at", "author_id", "lang"}


def parse(raw: bytes, watch: str) -> Sequence[Event]:
    response = x.decode(raw)
    events = x.posts(response, watch, NAME)
    if not (events or response.meta or response.errors or bytes(response.data) == b"[]"):
        raise BadRecordError("the record holds no post")
    return events
