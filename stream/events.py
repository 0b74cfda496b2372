"""The events that travel from producers to consumers. docs/events.md describes them."""

from datetime import UTC, datetime
from typing import Literal

import msgspec

from stream.errors import BadRecordError

MAX_TEXT_CHARACTERS = 200_000
# Names end up in index keys, which PostgreSQL limits to about 2,700 bytes.
MAX_NAME_CHARACTERS = 200
_EARLIEST, _LATEST = datetime(1970, 1, 1, tzinfo=UTC), datetime(2200, 1, 1, tzinfo=UTC)

Origin = Literal["live", "backfill", "replay"]


def _check_name(field: str, value: str) -> None:
    if not 0 < len(value) <= MAX_NAME_CHARACTERS or "\0" in value:
        raise BadRecordError(f"{field} must be 1 to {MAX_NAME_CHARACTERS} characters, without NUL")


def _check_time(field: str, value: datetime | None) -> None:
    if value is not None and (value.tzinfo is None or not _EARLIEST <= value < _LATEST):
        raise BadRecordError(f"{field} must have a UTC offset and a year from 1970 to 2199")


class _Event(msgspec.Struct, tag_field="type", omit_defaults=True, kw_only=True, gc=False):
    """Building or decoding an event that could not be stored raises BadRecordError."""

    watch: str
    source: str

    def __post_init__(self) -> None:
        _check_name("watch", self.watch)
        _check_name("source", self.source)


class Post(_Event, tag="post.v1", kw_only=True):
    """One version of a post. The highest `version` wins, in whatever order they come."""

    post_id: str
    text: str
    posted_at: datetime | None = None
    author: str | None = None
    author_id: str | None = None
    url: str | None = None
    # Only those that the platform lists apart from the text.
    hashtags: tuple[str, ...] = ()
    is_repost: bool = False
    repost_of: str | None = None
    reply_to: str | None = None
    media: str | None = None
    version: int = 0
    origin: Origin = "live"
    received_at: datetime | None = None
    import_id: str | None = None

    def __post_init__(self) -> None:
        _Event.__post_init__(self)
        _check_name("post_id", self.post_id)
        _check_time("posted_at", self.posted_at)
        _check_time("received_at", self.received_at)
        if len(self.text) > MAX_TEXT_CHARACTERS:
            raise BadRecordError(f"the text is longer than {MAX_TEXT_CHARACTERS:,} characters")
        if not 0 <= self.version < 2**63:
            raise BadRecordError("version must be from 0 to 2^63 - 1")
        for name in (self.author, self.author_id, self.repost_of, self.reply_to, self.import_id):
            if name and len(name) > MAX_NAME_CHARACTERS:
                raise BadRecordError(
                    f"an author or id is longer than {MAX_NAME_CHARACTERS} characters"
                )


class Deletion(_Event, tag="deletion.v1", kw_only=True):
    """The post is gone. This outranks every version of it, earlier or later."""

    post_id: str

    def __post_init__(self) -> None:
        _Event.__post_init__(self)
        _check_name("post_id", self.post_id)


class Reject(_Event, tag="reject.v1", kw_only=True):
    """A record that could not be read. The same bytes from the same place are stored once."""

    location: str
    raw: bytes
    reason: str
    import_id: str | None = None


class Gap(_Event, tag="gap.v1", kw_only=True):
    """A span in which posts may have been missed. Send it again with `ended_at` to close it."""

    started_at: datetime
    ended_at: datetime | None = None
    reason: str

    def __post_init__(self) -> None:
        _Event.__post_init__(self)
        _check_time("started_at", self.started_at)
        _check_time("ended_at", self.ended_at)
        if self.ended_at is not None and self.ended_at < self.started_at:
            raise BadRecordError("the gap ends before it starts")


class Heartbeat(_Event, tag="heartbeat.v1", kw_only=True):
    """A live source is collecting, even if nobody posts. A metered one adds its use of the cap."""

    at: datetime
    read_today: int | None = None
    daily_cap: int | None = None

    def __post_init__(self) -> None:
        _Event.__post_init__(self)
        _check_time("at", self.at)
        if not all(0 <= (count or 0) < 2**63 for count in (self.read_today, self.daily_cap)):
            raise BadRecordError("read_today and daily_cap must be from 0 to 2^63 - 1")


Event = Post | Deletion | Reject | Gap | Heartbeat
