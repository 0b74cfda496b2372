"""A batch of posts as a table, which is how they are filtered, labelled and stored."""

from collections.abc import Sequence
from operator import attrgetter

import msgspec
import polars as pl

from stream.events import Post

MAX_HASHTAG_CHARACTERS = 100
LINK = r"(?i)\b(?:https?://|www\.)\S+"

_TIMES = ("posted_at", "received_at")
_TYPES = {"is_repost": pl.Boolean(), "version": pl.Int64()}


def to_frame(posts: Sequence[Post]) -> pl.DataFrame:
    """One row a post and one column a field, with the text's own hashtags added.

    Hashtags are in lower case, without the sign. NUL, which PostgreSQL cannot hold, is replaced.
    """
    frame = pl.DataFrame([_column(posts, field) for field in Post.__struct_fields__])
    return frame.with_columns(
        pl.col(_TIMES).str.to_datetime("%+", time_unit="us", time_zone="UTC"),
        pl.col("is_repost") | pl.col("repost_of").is_not_null(),
        hashtags=_hashtags(),
    )


def _column(posts: Sequence[Post], field: str) -> pl.Series:
    values = list(map(attrgetter(field), posts))
    kind = _TYPES.get(field, pl.String())
    # polars is many times slower with Python's times and tuples than with strings.
    if field == "hashtags":
        values = list(map("\n".join, values))
    elif field in _TIMES:
        values = msgspec.to_builtins(values)
    column = pl.Series(field, values, kind)
    return column.str.replace_all("\0", "\ufffd", literal=True) if kind == pl.String else column


def _hashtags() -> pl.Expr:
    listed = pl.col("hashtags").str.replace_all(r"(?m)^(?:#?(\w+)$|.+)", " #$1")
    # Neither a link's fragment nor a character reference is a hashtag.
    text = pl.col("text").str.replace_all(r"(?:://|(?-u:\b)www\.)\S*#\S*|&#\w+;", "") + listed
    found = text.str.replace_all("＃", "#", literal=True).str.extract_all(r"#\w+")
    each = pl.element()
    tags = found.list.eval(each.str.strip_prefix("#").str.to_lowercase())
    fits = (each.str.len_chars() <= MAX_HASHTAG_CHARACTERS) & each.str.contains(r"\p{L}")
    return tags.list.eval(each.filter(fits)).list.unique(maintain_order=True)
