"""Turns what X sent into events, and counts it against the daily cap."""

import zlib
from collections.abc import Sequence

from msgspec.structs import replace

from producers.outlet import utc
from producers.x import parse
from producers.x.ledger import Ledger
from stream.events import Origin, Post, Reject


def take_in(
    responses: Sequence[tuple[parse.Response, Sequence[str]]],
    origin: Origin,
    ledger: Ledger,
    now: float,
) -> list[Post | Reject]:
    """Each response's posts, once for each of its watches. One with no watch is only paid for."""
    events: list[Post | Reject] = []
    billed: list[str] = []
    for response, watches in responses:
        if response.includes:
            billed += [f"{t.id}/0" for t in response.includes.tweets + response.includes.posts]
        for event in parse.posts(response, "unrouted", "the X API"):
            if isinstance(event, Post):
                billed.append(f"{event.post_id}/{event.version}")
                event = replace(event, origin=origin, received_at=utc(now))
            else:
                billed.append(str(zlib.crc32(event.raw)))
            events += [replace(event, watch=watch) for watch in watches]
    ledger.charge(billed, now)
    return events
