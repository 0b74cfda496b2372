"""A person's labels, which outrank any model's and survive edits and relabelling."""

from collections.abc import Sequence

import polars as pl

from db.connection import Database
from db.statements import statements

_SQL = statements("corrections")


def correct(
    database: Database,
    watch: str,
    source: str,
    post_id: str,
    *,
    sentiment: str | None = None,
    intent: str | None = None,
    urgent: bool | None = None,
    topics: Sequence[str] | None = None,
) -> bool:
    """Change the labels that are given, and no others. False if there is no such post."""
    row = {
        "watch": watch,
        "source": source,
        "post_id": post_id,
        "sentiment": sentiment,
        "intent": intent,
        "urgent": urgent,
        "topics": None if topics is None else sorted(set(topics)),
    }
    return database.write(lambda connection: connection.execute(_SQL["correct"], row).rowcount > 0)


def corrected_posts(database: Database, watch: str) -> pl.DataFrame:
    """Each text with sentiment, intent, urgent and topics: null where nobody corrected that one."""
    return _labelled_texts(database, "corrected_posts", watch=watch)


def uncorrected_posts(database: Database, watch: str, limit: int) -> pl.DataFrame:
    """The newest other posts, with the labels that they have, in the same columns."""
    return _labelled_texts(database, "uncorrected_posts", watch=watch, most=limit)


def _labelled_texts(database: Database, statement: str, **wanted: object) -> pl.DataFrame:
    with database.transaction() as connection:
        rows = connection.execute(_SQL[statement], wanted).all()
    schema = pl.Schema(
        dict.fromkeys(("text", "sentiment", "intent"), pl.String())
        | {"urgent": pl.Boolean(), "topics": pl.List(pl.String)}
    )
    return pl.DataFrame([tuple(row) for row in rows], schema, orient="row")
