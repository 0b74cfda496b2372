"""A read-only view of one moment, so that the figures on a page agree with each other."""

from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy import Connection

from db.connection import Database

Snapshot = Connection


@contextmanager
def snapshot(database: Database) -> Iterator[Snapshot]:
    with database.transaction() as connection:
        connection.exec_driver_sql("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
        yield connection
