"""What `snscrape --jsonl` saves from X."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import msgspec

from producers.archives.times import Clock
from producers.x import text as x
from stream import json
from stream.errors import BadRecordError
from stream.events import Event, Post

NAME = "snscrape"


class _User(msgspec.Struct):
    username: str | None = None
    id: int | str | None = None


class _Tweet(msgspec.Struct, rename="camel"):
    id: int | str
    date: str | int = ""
    content: str | None = None
    raw_content: str | None = None
    user: _User | None = None
    retweeted_tweet: _Tweet | None = None
    in_reply_to_tweet_id: int | str | None = None


_decoder = msgspec.json.Decoder(_Tweet)
_clock = Clock()


def recognises(record: dict[str, Any]) -> bool:
    is_tweet = "retweetedTweet" in record or str(record.get("_type")).endswith("twitter.Tweet")
    return is_tweet and isinstance(record.get("user"), dict)


def parse(raw: bytes, watch: str) -> Sequence[Event]:
    tweet = json.decode(_decoder, raw)
    original, user = tweet.retweeted_tweet, tweet.user or _User()
    text = (original or tweet).raw_content or (original or tweet).content
    if text is None:
        raise BadRecordError("the post has no text")
    post = Post(
        watch=watch,
        source=x.SOURCE,
        post_id=str(tweet.id),
        text=x.unescape(text),
        posted_at=_clock.read(str(tweet.date)),
        author=user.username,
        author_id=str(user.id) if user.id else None,
        url=x.link(user.username, str(tweet.id)),
        is_repost=original is not None or x.reads_as_repost(text),
        repost_of=str(original.id) if original else None,
        reply_to=str(tweet.in_reply_to_tweet_id) if tweet.in_reply_to_tweet_id else None,
    )
    return [post]
