"""Runs a query that a user wrote."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from db.connection import Database

Rows = Iterator[Sequence[Sequence[Any]]]
# One query, which a server-side cursor can stream. SHOW or EXPLAIN cannot be, and are short.
_STREAMABLE = re.compile(r"\s*(select|with|table|values)\b[^;]*;?\s*", re.IGNORECASE)


@contextmanager
def run(
    database: Database, query: str, *, write: bool, as_analyst: bool
) -> Iterator[tuple[list[str], Rows]]:
    """Yields the column names, and the rows in batches."""
    with database.transaction() as connection:
        if not write:
            connection.exec_driver_sql("SET TRANSACTION READ ONLY")
        if as_analyst:
            connection.exec_driver_sql("SET LOCAL search_path = analyst")
        streamed = not write and _STREAMABLE.fullmatch(query) is not None
        result = connection.exec_driver_sql(
            query, execution_options={"no_parameters": True, "stream_results": streamed}
        )
        with result:
            if result.returns_rows:
                yield list(result.keys()), result.partitions(5_000)
            else:
                yield [], iter(())
