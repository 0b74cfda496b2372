"""Made-up posts, and a way to store them with labels of the test's own choosing."""

from datetime import UTC, datetime

import polars as pl

from db import writer
from db.schema import record_watches
from stream.builtin import BUILT_IN
from stream.events import Post
from stream.frames import to_frame

NOON = datetime(2026, 3, 2, 12, tzinfo=UTC)
_LISTS = ("topics", "trains", "stations", "places", "utilities", "coaches", "pnrs", "phones")
_LABELS = {
    "voice": "public",
    "lang": "en",
    "sentiment": "negative",
    "confidence": 0.9,
    "intent": "complaint",
    "urgent": False,
    "model": "test",
    **dict.fromkeys(_LISTS, ()),
}


def post(post_id, text="The fan does not work", **fields):
    defaults = {"watch": "railway", "source": "x", "posted_at": NOON, "received_at": NOON}
    return Post(post_id=str(post_id), text=text, **(defaults | fields))


def labelled(frame, **labels):
    """The frame with the same labels on every row."""
    columns = {
        name: pl.lit(list(value), pl.List(pl.String)) if name in _LISTS else pl.lit(value)
        for name, value in (_LABELS | labels).items()
    }
    counted = (pl.col("voice") == "public") & ~pl.col("is_repost")
    return frame.with_columns(**columns).with_columns(counted=counted)


def store(database, *events, **labels):
    """Write one batch, recording the built-in watches first. Returns the writer's counts."""
    record_watches(database, list(BUILT_IN.values()))
    return write(database, *events, **labels)


def write(database, *events, **labels):
    posts = [event for event in events if isinstance(event, Post)]
    frames = labelled(to_frame(posts), **labels).partition_by("watch") if posts else []
    others = [event for event in events if not isinstance(event, Post)]
    return +writer.write(database, writer.Batch(frames, others))
