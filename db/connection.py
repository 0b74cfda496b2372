"""The connection to PostgreSQL, and what its errors mean."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Self, TypeVar

import psycopg2
from sqlalchemy import Connection, create_engine, make_url
from sqlalchemy.exc import ArgumentError, DBAPIError

from stream.errors import TracksideError, UnavailableError

T = TypeVar("T")

# Connection, resources, lock timeout, shutdown, and a standby that is not yet promoted.
_PASSING_CODES = ("08", "53", "55P03", "57P", "25006")
# libpq gives no code for a failed connection, only these words.
_REFUSALS = ("authentication failed", "does not exist", "pg_hba.conf", "no password supplied")
_DEADLOCK_TRIES = 5
_CONNECTION_DEFAULTS = {
    "application_name": "trackside",
    "client_encoding": "utf8",
    "connect_timeout": "5",
    "keepalives_idle": "15",
    "keepalives_interval": "5",
    "keepalives_count": "3",
}


class DeadlockError(UnavailableError):
    """PostgreSQL undid this transaction so that another could finish."""


class Database:
    """Raises UnavailableError for what may pass, and TracksideError for what will not."""

    def __init__(self, url: str) -> None:
        try:
            parsed = make_url(url)
        except (ArgumentError, ValueError):
            parsed = None
        if parsed is None or parsed.get_backend_name() not in ("postgresql", "postgres"):
            raise TracksideError(
                "TRACKSIDE_DATABASE_URL must look like postgresql://user:password@host/database."
            )
        # A bare postgresql:// would select psycopg 3.
        parsed = parsed.set(
            drivername="postgresql+psycopg2", query={**_CONNECTION_DEFAULTS, **parsed.query}
        )
        self._engine = create_engine(parsed, hide_parameters=True, use_native_hstore=False)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._engine.dispose()

    @contextmanager
    def transaction(self) -> Iterator[Connection]:
        """Commits when the body ends, and rolls back if it raises."""
        try:
            with self._engine.begin() as connection:
                yield connection
        except (DBAPIError, psycopg2.Error) as error:
            explained = _explain(error.orig if isinstance(error, DBAPIError) else error)
            if isinstance(explained, UnavailableError):
                self._engine.dispose()  # after a restart, every pooled connection is dead
            raise explained from error

    def write(self, work: Callable[[Connection], T]) -> T:
        """Run `work` in a transaction, and again if it loses a deadlock."""
        for _ in range(_DEADLOCK_TRIES - 1):
            try:
                with self.transaction() as connection:
                    return work(connection)
            except DeadlockError:
                continue
        with self.transaction() as connection:
            return work(connection)


def _explain(error: BaseException | None) -> TracksideError:
    # Later lines quote the data, which may be a post.
    message = str(error).strip().partition("\n")[0].rstrip(".")
    code = getattr(error, "pgcode", None)
    if code == "40P01":
        return DeadlockError("PostgreSQL undid a transaction to end a deadlock.")
    lost = code is None and isinstance(error, psycopg2.OperationalError | psycopg2.InterfaceError)
    if lost and any(words in message for words in _REFUSALS):
        return TracksideError(f"PostgreSQL refused: {message}. Check TRACKSIDE_DATABASE_URL.")
    if lost or (code or "").startswith(_PASSING_CODES):
        return UnavailableError(f"PostgreSQL is not available: {message}.")
    return TracksideError(f"PostgreSQL: {message}.")
