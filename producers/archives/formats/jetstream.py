"""Messages saved from Bluesky's Jetstream."""

from collections.abc import Sequence
from typing import Any

from producers.bluesky import parse as bluesky
from stream.events import Event, Post

NAME = "Bluesky Jetstream"


def recognises(record: dict[str, Any]) -> bool:
    match record:
        case {"did": _, "time_us": _, "kind": _} | {"payload": {"did": _, "seq": _}}:
            return True
    return False


def parse(raw: bytes, watch: str) -> Sequence[Event]:
    event = bluesky.event(bluesky.decode(raw), watch)
    # The whole network's deletions are in such a file, and would all have to be kept.
    return [event] if isinstance(event, Post) else []
