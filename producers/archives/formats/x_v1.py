"""X API v1.1 posts and stream notices, and the account archive's tweets.js, which is like them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import msgspec

from producers.archives.times import Clock
from producers.x import text as x
from stream import json
from stream.errors import BadRecordError
from stream.events import Deletion, Event, Post, Reject

NAME = "X API v1.1"


class _Identified(msgspec.Struct, gc=False):
    # Whatever passed through JavaScript has a rounded `id`.
    id_str: str | None = None
    id: int | str | float | None = None

    def own_id(self) -> str | None:
        return self.id_str or (str(self.id) if isinstance(self.id, int | str) else None)


class _User(_Identified, gc=False):
    screen_name: str | None = None


class _Edits(msgspec.Struct, gc=False):
    edit_tweet_ids: list[str] = []


class _Status(_Identified, gc=False):
    text: str | None = None
    full_text: str | None = None
    extended_tweet: _Status | None = None
    note_tweet: _Status | None = None
    created_at: str | int | None = None
    user: _User | None = None
    retweeted_status: _Status | None = None
    in_reply_to_status_id_str: str | None = None
    edit_history: _Edits | None = None
    edit_info: dict[str, Any] | None = None

    def whole_text(self) -> str | None:
        longer = self.retweeted_status or self.note_tweet or self.extended_tweet
        return (longer and longer.whole_text()) or self.full_text or self.text

    def versions(self) -> list[str]:
        if self.edit_history:
            return self.edit_history.edit_tweet_ids
        match self.edit_info:
            case {"initial": {"editTweetIds": [*ids]}} | {
                "edit": {"editControlInitial": {"editTweetIds": [*ids]}}
            }:
                return list(map(str, ids))
        return []


class _Notice(msgspec.Struct, gc=False):
    status: _Identified


class _Record(_Status, gc=False):
    tweet: _Status | None = None
    statuses: list[msgspec.Raw] | None = None
    delete: _Notice | None = None
    limit: dict[str, Any] | None = None


_decoder = msgspec.json.Decoder(_Record)
_clock = Clock()


def recognises(record: dict[str, Any]) -> bool:
    match record:
        case {"tweet": dict(post)} | {"statuses": [dict(post), *_]}:
            return recognises(post)
        case {"user": {"screen_name": _}, "created_at": str(time)} if "+0000" in time:
            return not {"text", "full_text"}.isdisjoint(record) and (
                "id" in record or "id_str" in record
            )
        case {"id_str": _, "full_text": _} | {"id_str": _, "text": _}:
            return isinstance(record.get("user", {}), dict) and record.keys().isdisjoint(
                {"screen_name", "username", "user_name", "from_user"}
            )
    return False


def parse(raw: bytes, watch: str) -> Sequence[Event]:
    record = json.decode(_decoder, raw)
    if record.delete:
        return [Deletion(watch=watch, source=x.SOURCE, post_id=record.delete.status.own_id() or "")]
    if record.limit is not None:
        return []
    if record.statuses is None:
        return [_post(record.tweet or record, watch)]
    return [_from_page(bytes(status), watch) for status in record.statuses]


def _from_page(raw: bytes, watch: str) -> Post | Reject:
    try:
        return _post(json.decode(_decoder, raw), watch)
    except BadRecordError as error:
        return Reject(watch=watch, source=x.SOURCE, location=NAME, raw=raw, reason=str(error))


def _post(status: _Status, watch: str) -> Post:
    own_id, text = status.own_id(), status.whole_text()
    if own_id is None or text is None:
        raise BadRecordError("the post has no id or no text")
    user, original = status.user or _User(), status.retweeted_status
    versions = status.versions()
    return Post(
        watch=watch,
        source=x.SOURCE,
        post_id=versions[0] if versions else own_id,
        text=x.unescape(text),
        posted_at=_clock.read(str(status.created_at or "")),
        author=user.screen_name,
        author_id=user.own_id(),
        url=x.link(user.screen_name, own_id),
        is_repost=original is not None or x.reads_as_repost(text),
        repost_of=next(iter(original.versions()), original.own_id()) if original else None,
        reply_to=status.in_reply_to_status_id_str,
        version=versions.index(own_id) if own_id in versions else 0,
    )
