"""Jetstream's messages, in both its versions, as posts and deletions."""

from __future__ import annotations

from contextlib import suppress
from datetime import UTC, datetime, timedelta

import msgspec

from stream import json
from stream.errors import BadRecordError
from stream.events import Deletion, Post

SOURCE = "bluesky"
COLLECTION = "app.bsky.feed.post"
_EPOCH = datetime.fromtimestamp(0, UTC)
_MICROSECOND = timedelta(microseconds=1)
_MOST_BACKDATED = timedelta(days=1)


class _Account(msgspec.Struct, gc=False):
    status: str | None = None


class Message(msgspec.Struct, gc=False):
    """Version 1 nests the change under `commit`; version 2 puts everything under `payload`."""

    did: str = ""
    time_us: int = 0
    time: datetime | None = None
    operation: str = ""
    collection: str = ""
    rkey: str = ""
    record: msgspec.Raw = msgspec.Raw(b"null")
    account: _Account | None = None
    commit: Message | None = None
    payload: Message | None = None

    @property
    def seen_at(self) -> datetime:
        return _EPOCH + self.time_us * _MICROSECOND

    @property
    def ends_account(self) -> bool:
        return self.account is not None and self.account.status in ("deleted", "takendown")


class _Feature(msgspec.Struct, gc=False):
    tag: str | None = None


class _Facet(msgspec.Struct, gc=False):
    features: list[_Feature] = []


class _Link(msgspec.Struct, gc=False):
    uri: str | None = None


class _Reply(msgspec.Struct, gc=False):
    parent: _Link | None = None


class _Record(msgspec.Struct, rename="camel", gc=False):
    text: str
    created_at: object = None
    tags: list[str] | None = None
    facets: list[_Facet] | None = None
    reply: _Reply | None = None


_message = msgspec.json.Decoder(Message)
_record = msgspec.json.Decoder(_Record)


def decode(raw: bytes) -> Message:
    """One message with its fields at the top, or BadRecordError. A notice has no `time_us`."""
    outer = json.decode(_message, raw)
    message = outer.payload or outer
    if message.time and message.time.tzinfo:
        message.time_us = (message.time - _EPOCH) // _MICROSECOND
    if not 0 <= message.time_us < 2**52:
        raise BadRecordError("the message's time is out of range")
    if change := message.commit:
        change.did, change.time_us = message.did, message.time_us
    return change or message


def post_id(did: str, rkey: str) -> str:
    return f"at://{did}/{COLLECTION}/{rkey}"


def event(message: Message, watch: str) -> Post | Deletion | None:
    """None for a message about anything but a post. Raises BadRecordError."""
    if message.collection != COLLECTION:
        return None
    if not (message.did and message.rkey and message.time_us):
        raise BadRecordError("the post has no account, key or time")
    uri = post_id(message.did, message.rkey)
    if message.operation == "delete":
        return Deletion(watch=watch, source=SOURCE, post_id=uri)
    record = json.decode(_record, bytes(message.record))
    linked = [f.tag for facet in record.facets or () for f in facet.features if f.tag]
    is_edit = message.operation == "update"
    return Post(
        watch=watch,
        source=SOURCE,
        post_id=uri,
        text=record.text,
        posted_at=_posted_at(record.created_at, message.seen_at, is_edit),
        author=message.did,
        author_id=message.did,
        url=f"https://bsky.app/profile/{message.did}/post/{message.rkey}",
        hashtags=(*linked, *(record.tags or ())),
        reply_to=record.reply.parent.uri if record.reply and record.reply.parent else None,
        version=message.time_us if is_edit else 0,
    )


def _posted_at(claimed: object, seen_at: datetime, is_edit: bool) -> datetime:
    """The author's own device sets the time, so it stands only where it is plausible."""
    with suppress(msgspec.ValidationError, TypeError):  # not a time, or one with no offset
        time = msgspec.convert(claimed, datetime)
        if (_EPOCH if is_edit else seen_at - _MOST_BACKDATED) < time <= seen_at:
            return time.astimezone(UTC)
    return seen_at
