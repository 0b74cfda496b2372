"""Bluesky's Jetstream, saved a message a line."""

from collections.abc import Sequence
from typing import Any

from producers.bluesky import parse as bluesky
from stream.events import Event

NAME = "Bluesky Jetstream"


def recognises(record: dict[str, Any]) -> bool:
    is_second_version = record.get("$type") == "message" and "payload" in record
    return is_second_version or record.keys() >= {"did", "time_us", "kind"}


def parse(raw: bytes, watch: str) -> Sequence[Event]:
    event = bluesky.event(bluesky.decode(raw), watch)
    return [event] if event else []
