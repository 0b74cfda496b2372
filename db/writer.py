"""Stores a batch: its posts, their rollups and its other events commit together."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import msgspec
import polars as pl
from sqlalchemy import Connection

from db import staging
from db.connection import Database
from db.statements import statements
from stream.events import Deletion, Event, Gap, Heartbeat, Reject

# The watch of a reject so broken that it names none.
NO_WATCH = "?"

_SQL = statements(
    "writer",
    columns=", ".join(staging.COLUMNS),
    excluded=", ".join(f"excluded.{column}" for column in staging.COLUMNS),
)


@dataclass(frozen=True)
class Batch:
    """Ready to be written, as often as it takes. Building it needs no database."""

    posts: int
    rows: bytes
    imports: list[dict[str, Any]]
    others: Sequence[Event]

    @classmethod
    def of(cls, labelled: Sequence[pl.DataFrame], others: Sequence[Event] = ()) -> "Batch":
        """`labelled` has a frame for each watch, and `others` the events that are not posts."""
        imports = [
            {"watch": posts["watch"][0], "import_id": import_id}
            for posts in labelled
            for import_id in posts["import_id"].unique().drop_nulls().sort()
        ]
        rows = b"".join(staging.to_csv(posts) for posts in labelled)
        return cls(sum(posts.height for posts in labelled), rows, imports, others)


def write(database: Database, batch: Batch) -> Counter[str]:
    """Returns how many posts were `stored` (new or edited), `duplicate`, or `erased` before."""
    return database.write(lambda connection: _write(connection, batch))


def delete(connection: Connection, keys: Sequence[tuple[str, str, str]]) -> int:
    """Delete for good, by watch ("" for all), source and id. Returns how many posts went."""
    lock_out_writers(connection)
    watches, sources, post_ids = map(list, zip(*keys, strict=True))
    wanted = {"watches": watches, "sources": sources, "post_ids": post_ids}
    return connection.execute(_SQL["delete"], wanted).rowcount


def lock_out_writers(connection: Connection) -> None:
    connection.execute(_SQL["exclusive_lock"])


def _write(connection: Connection, batch: Batch) -> Counter[str]:
    if deleted := [(e.watch, e.source, e.post_id) for e in batch.others if type(e) is Deletion]:
        delete(connection, deleted)
    outcome: Counter[str] = Counter()
    if batch.posts:
        connection.execute(_SQL["share_lock"])
        staging.stage(connection, batch.rows)
        outcome["erased"] = connection.execute(_SQL["drop_deleted"]).rowcount
        connection.execute(_SQL["drop_retired"])
        outcome["stored"] = connection.execute(_SQL["merge"]).rowcount
        outcome["duplicate"] = batch.posts - outcome.total()
    if batch.imports:
        connection.execute(_SQL["record_import"], batch.imports)
    for kind, name in ((Reject, "reject"), (Gap, "gap"), (Heartbeat, "heartbeat")):
        if rows := [_row(event) for event in batch.others if type(event) is kind]:
            connection.execute(_SQL[name], rows)
    return outcome


def _row(event: Event) -> dict[str, Any]:
    return {"no_watch": NO_WATCH} | {
        name: value.replace("\0", "\ufffd") if isinstance(value, str) else value
        for name, value in msgspec.structs.asdict(event).items()
    }
