"""Streams the posts of a selection as JSON lines, oldest first."""

from collections.abc import Iterator

import polars as pl

from db import search
from db.reading import Snapshot
from db.selection import Selection, selecting

_TEXTS, _LIST = pl.String(), pl.List(pl.String)
_MASKED = {
    **dict.fromkeys(("watch", "source", "post_id", "posted_at", "author", "text", "lang"), _TEXTS),
    "hashtags": _LIST,
    "voice": _TEXTS,
    **dict.fromkeys(("is_repost", "counted"), pl.Boolean()),
    "sentiment": _TEXTS,
    "confidence": pl.Float32(),
    "intent": _TEXTS,
    "urgent": pl.Boolean(),
    **dict.fromkeys(("topics", "trains", "stations", "coaches", "places", "utilities"), _LIST),
    "model": _TEXTS,
    "corrected": pl.Boolean(),
    **dict.fromkeys(("repost_of", "reply_to"), _TEXTS),
}
_ORIGINAL = _MASKED | {"author_id": _TEXTS, "url": _TEXTS, "pnrs": _LIST, "phones": _LIST}
_ROWS_AT_ONCE = 5_000


def columns(*, masked: bool) -> pl.Schema:
    return pl.Schema(_MASKED if masked else _ORIGINAL)


def json_lines(snapshot: Snapshot, selection: Selection, *, masked: bool) -> Iterator[list[str]]:
    """Batches of lines. Times are in the watch's time zone, with their offset."""
    view = {
        "schema": "analyst" if masked else "public",
        "columns": ",".join(columns(masked=masked)),
    }
    dated = selecting("export", **view, when="{in_span} AND {in_period}")
    reads = [(dated["posts"], batch[::-1]) for batch in search.spans(snapshot, selection)][::-1]
    if selection.undated:
        reads.append((selecting("export", **view, when="p.posted_at IS NULL")["posts"], [(0, 0)]))

    wanted = selection.parameters()
    wanted["by_pseudonym"] = masked and bool(selection.query or selection.author)
    snapshot.execute(dated["use_time_zone"], wanted)
    streamed = {"stream_results": True, "max_row_buffer": _ROWS_AT_ONCE}
    for statement, batch in reads:
        parameters = wanted | search.span_parameters(batch)
        with snapshot.execute(statement, parameters, execution_options=streamed) as rows:
            yield from map(list, rows.scalars().partitions(_ROWS_AT_ONCE))
