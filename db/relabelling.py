"""Replaces the labels of stored posts, in batches. Triggers see to corrections and rollups."""

from collections.abc import Callable, Iterator

import polars as pl
from sqlalchemy import Connection

from db import staging
from db.connection import Database
from db.statements import statements
from stream.events import Post
from stream.frames import to_frame

_SQL = statements(
    "relabelling",
    fields=", ".join(Post.__struct_fields__),
    labels=", ".join(staging.LABELS),
    old_labels=", ".join(f"p.{column}" for column in staging.LABELS),
    new_labels=", ".join(f"s.{column}" for column in staging.LABELS),
)
_POSTS_AT_ONCE = 2_000


def relabel(
    database: Database, watch: str, model: str, label: Callable[[pl.DataFrame], pl.DataFrame]
) -> Iterator[int]:
    """Yields the size of each batch once it is committed. A run with the same model resumes."""
    place = {"watch": watch, "model": model, "source": "", "post_id": ""}
    with database.transaction() as connection:
        place |= connection.execute(_SQL["resume_point"], place).mappings().first() or {}

    def apply(connection: Connection) -> None:
        staging.stage(connection, rows)
        connection.execute(_SQL["apply"])
        connection.execute(_SQL["save_resume_point"], place)

    while posts := _next_posts(database, place):
        rows = staging.to_csv(label(to_frame(posts)))
        place |= {"source": posts[-1].source, "post_id": posts[-1].post_id}
        database.write(apply)
        yield len(posts)
    database.write(lambda connection: connection.execute(_SQL["finish"], place))


def _next_posts(database: Database, place: dict[str, str]) -> list[Post]:
    with database.transaction() as connection:
        rows = connection.execute(_SQL["next_posts"], {**place, "most": _POSTS_AT_ONCE})
        return [Post(**row) for row in rows.mappings()]
