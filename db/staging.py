"""Copies a batch of labelled posts: into this connection's table `staged`, or into the posts."""

import io
from contextlib import closing

import polars as pl
from psycopg2.errors import UniqueViolation
from sqlalchemy import Connection

KEY = ("watch", "source", "post_id")
_FIELDS = (
    *("posted_at", "received_at", "version", "is_repost", "origin", "text", "hashtags"),
    *("author", "author_id", "url", "repost_of", "reply_to", "media", "import_id"),
)
LABELS = (
    *("voice", "counted", "lang", "sentiment", "confidence", "intent", "urgent", "model"),
    *("topics", "trains", "stations", "places", "utilities", "coaches", "pnrs", "phones", "extras"),
)
COLUMNS = (*KEY, *_FIELDS, *LABELS)

_CREATE = f"""
    CREATE TEMPORARY TABLE IF NOT EXISTS staged ON COMMIT DELETE ROWS
    AS SELECT {", ".join(COLUMNS)} FROM store.posts WITH NO DATA
"""
# Only these lists can hold a character that is special in an array literal.
_FREE_LISTS = ("topics", "stations", "places", "utilities")


def to_csv(posts: pl.DataFrame) -> bytes:
    """The rows as COPY wants them: the highest version of each post, in key order."""
    escaped = pl.element().str.replace_all(r'(["\\])', r"\$1")
    # Every item is quoted, or the hashtag #null would be read as NULL.
    lists = pl.col(pl.List(pl.String))
    filled = '{"' + lists.list.join('","') + '"}'
    literals = pl.when(lists.list.len() > 0).then(filled).otherwise(pl.lit("{}"))
    extras = pl.col("extras").list.eval(pl.element().struct.json_encode()).list.join(",")
    rows = (
        posts.lazy()
        .sort(*KEY, "version", descending=[False, False, False, True], maintain_order=True)
        .filter(pl.struct(KEY).is_first_distinct())
        .with_columns(
            pl.col(_FREE_LISTS).list.eval(escaped),
            extras="[" + extras + "]" if "extras" in posts else None,
        )
        .select(COLUMNS)
        .with_columns(literals.name.keep())
    )
    buffer = io.BytesIO()
    rows.collect().write_csv(buffer, include_header=False)
    return buffer.getvalue()


def stage(connection: Connection, rows: bytes) -> int:
    connection.exec_driver_sql(_CREATE)
    return _copy(connection, "staged", rows)


def copy_if_all_new(connection: Connection, rows: bytes) -> int | None:
    """Store the rows without staging them and count them; or, if one is stored already, None."""
    try:
        with connection.begin_nested():
            return _copy(connection, "store.posts", rows)
    except UniqueViolation:
        return None


def _copy(connection: Connection, table: str, rows: bytes) -> int:
    statement = f"COPY {table} ({', '.join(COLUMNS)}) FROM STDIN (FORMAT csv)"
    with closing(connection.connection.cursor()) as cursor:
        cursor.copy_expert(statement, io.BytesIO(rows), size=1 << 20)
        return cursor.rowcount
