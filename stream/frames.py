"""A batch of posts as a table, which is how they are filtered, labelled and stored."""

from collections.abc import Sequence

import msgspec
import polars as pl

from stream.events import Post

MAX_HASHTAG_CHARACTERS = 100
LINK = r"(?i)\b(?:https?://|www\.)\S+"

_SCHEMA = pl.Schema(
    dict.fromkeys(Post.__struct_fields__, pl.String())
    | {"hashtags": pl.List(pl.String), "is_repost": pl.Boolean(), "version": pl.Int64()}
)
_encoder = msgspec.json.Encoder()


def to_frame(posts: Sequence[Post]) -> pl.DataFrame:
    """One row a post and one column a field, with the text's own hashtags added.

    Hashtags are in lower case, without the sign. NUL, which PostgreSQL cannot hold, is replaced.
    """
    # Going through JSON is several times faster than handing polars Python objects.
    lines = _encoder.encode_lines(posts)
    frame = pl.read_ndjson(lines, schema=_SCHEMA) if posts else _SCHEMA.to_frame()
    if rb"\u0000" in lines:
        frame = frame.with_columns(
            _without_nul(pl.col(pl.String)),
            pl.col("hashtags").list.eval(_without_nul(pl.element())),
        )
    return frame.with_columns(
        pl.col("posted_at", "received_at").str.to_datetime("%+", time_unit="us", time_zone="UTC"),
        pl.col("is_repost").fill_null(False) | pl.col("repost_of").is_not_null(),
        pl.col("version").fill_null(0),
        pl.col("origin").fill_null("live"),
        hashtags=_hashtags(),
    )


def _without_nul(text: pl.Expr) -> pl.Expr:
    return text.str.replace_all("\0", "\ufffd", literal=True)


def _hashtags() -> pl.Expr:
    # Neither a link's fragment nor a character reference is a hashtag.
    text = pl.col("text").str.replace_all(r"(?:://|www\.)\S*#\S*|&#\w+;", "")
    found = text.str.replace_all("＃", "#", literal=True).str.extract_all(r"#\w+")
    each = pl.element()
    listed = pl.col("hashtags").fill_null([]).list.eval(each.filter(each.str.contains(r"^#?\w+$")))
    tags = found.list.concat(listed).list.eval(each.str.strip_prefix("#").str.to_lowercase())
    fits = (each.str.len_chars() <= MAX_HASHTAG_CHARACTERS) & each.str.contains(r"\D")
    return tags.list.eval(each.filter(fits)).list.unique(maintain_order=True)
