"""Events as Kafka records: a JSON value, keyed so that one post stays in one partition."""

import msgspec

from stream import json
from stream.errors import BadRecordError
from stream.events import Deletion, Event, Post, Reject

# Under the broker's default limit of 1 MiB, with room for the key and the record's framing.
MAX_RECORD_BYTES = 1_000_000
# Base64 makes a reject's bytes a third longer.
_MAX_REJECT_BYTES = 700_000

_encoder = msgspec.json.Encoder()
_decoder: msgspec.json.Decoder[Event] = msgspec.json.Decoder(Event)


def key(event: Event) -> bytes:
    if isinstance(event, Post | Deletion):
        return f"{event.watch}/{event.source}/{event.post_id}".encode()
    return f"{event.watch}/{event.source}".encode()


def encode(event: Event) -> bytes:
    """The record's value. An event too large for Kafka travels as a reject that holds its start."""
    value = _encoder.encode(event)
    if len(value) <= MAX_RECORD_BYTES:
        return value
    if not isinstance(event, Reject):
        event = Reject(
            watch=event.watch,
            source=event.source,
            location=key(event).decode(),
            raw=value,
            reason=f"the record is larger than {MAX_RECORD_BYTES:,} bytes",
        )
    return _encoder.encode(msgspec.structs.replace(event, raw=event.raw[:_MAX_REJECT_BYTES]))


def decode(value: bytes) -> Event:
    """Read a record's value, or raise BadRecordError."""
    if len(value) > MAX_RECORD_BYTES:
        raise BadRecordError(f"the record is larger than {MAX_RECORD_BYTES:,} bytes")
    return json.decode(_decoder, value)
