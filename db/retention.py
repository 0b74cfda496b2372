"""Removes old posts and rejects, and keeps the anonymous rollups."""

from datetime import UTC, datetime, timedelta

from sqlalchemy import Connection

from db.connection import Database
from db.statements import statements
from db.writer import lock_out_writers

_SQL = statements("retention")
_POSTS_AT_ONCE = 10_000


def retire_some(database: Database, days: int) -> int:
    """Returns how many posts it removed. Call it until that is 0."""
    cutoff = datetime.now(UTC) - timedelta(days=days)

    def retire(connection: Connection) -> int:
        lock_out_writers(connection)
        connection.execute(_SQL["keep_rollups"])
        connection.execute(_SQL["drop_rejects"], {"cutoff": cutoff})
        limits = {"cutoff": cutoff, "most": _POSTS_AT_ONCE}
        return connection.execute(_SQL["retire"], limits).rowcount

    return database.write(retire)
