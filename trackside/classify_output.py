"""Labelled posts as `classify` prints them."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain

import polars as pl

from classifier.labeller import Labeller
from consumers.labelling import label
from producers.archives.archive import Archive
from stream import spreadsheet
from stream.errors import TracksideError
from stream.events import Post, Reject
from stream.frames import to_frame
from stream.watch import Watch
from trackside import output
from trackside.replay_display import warn_of_reject

_FIRST = ("post_id", "text", "lang", "hashtags", "voice", "is_repost", "counted")
# What a terminal has no room for.
_NOT_IN_TABLE = (
    "post_id",
    *_FIRST[2:],
    "model",
    "coaches",
    "pnrs",
    "phones",
    "places",
    "utilities",
)


def labelled(
    archives: Sequence[Archive], watch: Watch, labeller: Labeller
) -> Iterator[pl.DataFrame]:
    """A frame for each batch. Records that are not posts are named on standard error."""
    any_posts = any_rejects = False
    for archive in archives:
        for batch in archive.batches():
            for reject in (event for event in batch if isinstance(event, Reject)):
                warn_of_reject(reject)
                any_rejects = True
            if posts := [event for event in batch if isinstance(event, Post)]:
                any_posts = True
                yield _shown(label(to_frame(posts), watch, labeller), labeller)
    if any_rejects and not any_posts:
        raise TracksideError("Every record was rejected. The reasons are above.")


def _shown(frame: pl.DataFrame, labeller: Labeller) -> pl.DataFrame:
    others = pl.exclude(*_FIRST, *Post.__struct_fields__, "extras")
    shown = frame.select(*_FIRST, others)
    shown = shown.with_columns(pl.col("confidence").cast(pl.Float64).round(4))
    if "extras" not in frame.columns:
        return shown
    tasks = []
    for task, several in labeller.tasks.items():
        extra = pl.element().struct
        labels = pl.col("extras").list.eval(extra["label"].filter(extra["task"] == task))
        tasks.append((labels if several else labels.list.first()).alias(task))
    return shown.with_columns(frame.select(tasks))


def _jsonl(frames: Iterable[pl.DataFrame]) -> None:
    for frame in frames:
        # JSON allows these raw, but many programs split lines at them.
        lines = frame.write_ndjson()
        for separator in "\x85\u2028\u2029":
            lines = lines.replace(separator, f"\\u{ord(separator):04x}")
        sys.stdout.write(lines)


def _csv(frames: Iterable[pl.DataFrame]) -> None:
    spreadsheet.write_csv(frames, sys.stdout.buffer)


def _table(frames: Iterable[pl.DataFrame]) -> None:
    batches = (frame.select(pl.exclude(_NOT_IN_TABLE)) for frame in frames)
    if (first := next(batches, None)) is not None:
        output.write_table(first.columns, (frame.rows() for frame in chain([first], batches)))


WRITERS: dict[str, Callable[[Iterable[pl.DataFrame]], None]] = {
    "jsonl": _jsonl,
    "csv": _csv,
    "table": _table,
}
