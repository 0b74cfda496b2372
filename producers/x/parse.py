"""X API v2 objects as posts: a search page, a stream line, or a post that twarc has flattened.

X is renaming its fields from "tweet" to "post", so both names are read.
"""

from __future__ import annotations

from collections.abc import Mapping
from datetime import datetime
from typing import Any

import msgspec

from producers.x import text
from stream import json
from stream.errors import BadRecordError
from stream.events import Post, Reject


class _User(msgspec.Struct, gc=False):
    id: str | int | None = None
    username: str | None = None


class _Note(msgspec.Struct, gc=False):
    text: str | None = None


class _Tweet(msgspec.Struct, gc=False):
    """Also a reference to a post, which has a `type`, and in flattened output the post's fields."""

    id: str | int | None = None
    type: str | None = None
    text: str | None = None
    created_at: datetime | None = None
    author_id: str | int | None = None
    author: _User | None = None
    note_tweet: _Note | None = None
    note_post: _Note | None = None
    referenced_tweets: list[_Tweet] | None = None
    referenced_posts: list[_Tweet] | None = None
    edit_history_tweet_ids: list[str | int] | None = None
    edit_history_post_ids: list[str | int] | None = None

    def whole_text(self) -> str | None:
        note = self.note_tweet or self.note_post
        return (note and note.text) or self.text

    def versions(self) -> list[str]:
        """An edit has a new id, so the first of these is the one that lasts."""
        history = self.edit_history_tweet_ids or self.edit_history_post_ids
        return list(map(str, history)) if history else [str(self.id)]


class _Includes(msgspec.Struct, gc=False):
    users: list[_User] = []
    tweets: list[_Tweet] = []
    posts: list[_Tweet] = []


class Rule(msgspec.Struct, gc=False):
    id: str | int | float | None = None
    tag: str | None = None


class Response(_Tweet, gc=False):
    """A page or a stream line. It has a post's own fields only where it is a flattened post."""

    data: msgspec.Raw = msgspec.Raw(b"null")
    includes: _Includes | None = None
    errors: list[dict[str, Any]] = []
    meta: dict[str, Any] = {}
    matching_rules: list[Rule] = []


_response = msgspec.json.Decoder(Response)
_page = msgspec.json.Decoder(list[msgspec.Raw])
_tweet = msgspec.json.Decoder(_Tweet)


def decode(raw: bytes) -> Response:
    """Read one response or stream line, or raise BadRecordError."""
    return json.decode(_response, raw)


def posts(response: Response, watch: str, location: str) -> list[Post | Reject]:
    """The response's posts, in its order. A bad one becomes a reject from `location`.

    Raises BadRecordError for a bad flattened post, which has no neighbours.
    """
    data = bytes(response.data)
    if data == b"null":
        is_flattened = response.id is not None or response.text is not None
        return [_post(response, watch, {}, {})] if is_flattened else []
    includes = response.includes or _Includes()
    users = {user.id: user for user in includes.users}
    included = {tweet.id: tweet for tweet in includes.tweets + includes.posts}
    events: list[Post | Reject] = []
    for raw in map(bytes, json.decode(_page, data)) if data.startswith(b"[") else [data]:
        try:
            events.append(_post(json.decode(_tweet, raw), watch, users, included))
        except BadRecordError as error:
            events.append(
                Reject(
                    watch=watch, source=text.SOURCE, location=location, raw=raw, reason=str(error)
                )
            )
    return events


def _post(
    tweet: _Tweet, watch: str, users: Mapping[Any, _User], included: Mapping[Any, _Tweet]
) -> Post:
    whole = tweet.whole_text()
    if tweet.id is None or whole is None:
        raise BadRecordError("the post has no id or no text")
    repost_of = reply_to = None
    for reference in tweet.referenced_tweets or tweet.referenced_posts or ():
        original = included.get(reference.id, reference)
        if reference.type in ("retweeted", "reposted"):
            repost_of = original.versions()[0]
            whole = original.whole_text() or whole
        elif reference.type == "replied_to":
            reply_to = original.versions()[0]
    user = tweet.author or users.get(tweet.author_id) or _User()
    author_id = tweet.author_id or user.id
    own_id, versions = str(tweet.id), tweet.versions()
    return Post(
        watch=watch,
        source=text.SOURCE,
        post_id=versions[0],
        text=text.unescape(whole),
        posted_at=tweet.created_at,
        author=user.username,
        author_id=str(author_id) if author_id else None,
        url=text.link(user.username, own_id),
        is_repost=repost_of is not None or text.reads_as_repost(whole),
        repost_of=repost_of,
        reply_to=reply_to,
        version=versions.index(own_id) if own_id in versions else len(versions),
    )
