"""Stores a batch: its posts, their rollups and its other events commit together."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property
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
_BACKLOG = 1_000
_LARGE_IMPORT = 20_000

_SQL = statements(
    "writer",
    columns=", ".join(staging.COLUMNS),
    excluded=", ".join(f"excluded.{column}" for column in staging.COLUMNS),
)


@dataclass(frozen=True)
class Batch:
    """Can be written as often as it takes.

    `labelled` has a frame for each watch, and `others` the events that are not posts.
    """

    labelled: Sequence[pl.DataFrame]
    others: Sequence[Event] = ()

    @property
    def posts(self) -> int:
        return sum(posts.height for posts in self.labelled)

    @cached_property
    def rows(self) -> bytes:
        """Left to the thread that stores, which has time to spare."""
        return b"".join(map(staging.to_csv, self.labelled))

    @property
    def imports(self) -> list[dict[str, Any]]:
        return [
            {"watch": posts["watch"][0], "import_id": import_id}
            for posts in self.labelled
            for import_id in posts["import_id"].unique().drop_nulls().sort()
        ]


def write(database: Database, batch: Batch) -> Counter[str]:
    """Returns how many posts were `stored` (new or edited), `duplicate`, or `erased` before."""
    return database.write(lambda connection: _write(connection, batch))


def settle(database: Database, stored: int) -> None:
    """Tell the planner of a large import. The private cluster stops before it would notice."""
    if stored >= _LARGE_IMPORT:
        database.write(lambda connection: connection.execute(_SQL["analyse"]))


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
    outcome = _write_posts(connection, batch) if batch.posts else Counter[str]()
    if imports := batch.imports:
        connection.execute(_SQL["record_import"], imports)
    for kind, name in ((Reject, "reject"), (Gap, "gap"), (Heartbeat, "heartbeat")):
        if rows := [_row(event) for event in batch.others if type(event) is kind]:
            connection.execute(_SQL[name], rows)
    return outcome


def _write_posts(connection: Connection, batch: Batch) -> Counter[str]:
    """A backlog is mostly new posts, which skip the merge for as long as that keeps working."""
    connection.execute(_SQL["share_lock"])
    is_promising = batch.posts >= _BACKLOG and not connection.info.get("met_stored_posts")
    erased, stored = 0, None
    if is_promising and not connection.scalar(_SQL["any_barred"]):
        stored = staging.copy_if_all_new(connection, batch.rows)
    if stored is None:
        staged = staging.stage(connection, batch.rows)
        erased = connection.execute(_SQL["drop_deleted"]).rowcount
        connection.execute(_SQL["drop_retired"])
        stored = connection.execute(_SQL["merge"]).rowcount
        connection.info["met_stored_posts"] = stored < staged
    return Counter(stored=stored, erased=erased, duplicate=batch.posts - stored - erased)


def _row(event: Event) -> dict[str, Any]:
    fields = msgspec.structs.asdict(event)
    return {"no_watch": NO_WATCH} | {name: _storable(value) for name, value in fields.items()}


def _storable(value: object) -> object:
    """PostgreSQL takes no NUL, and no offset of 16 hours or more."""
    if isinstance(value, datetime):
        return value.astimezone(UTC)
    return value.replace("\0", "\ufffd") if isinstance(value, str) else value
