"""Shares one server among the commands that run at once."""

import fcntl
import logging
import os
import secrets
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

import psycopg2
from psycopg2.extensions import quote_ident

from db.cluster.gateway import Gateway
from db.cluster.locks import is_held, locked
from db.cluster.server import OWNER, PATIENCE_SECONDS, PORT, Server
from stream.errors import TracksideError

log = logging.getLogger(__name__)


class Cluster:
    def __init__(self, home: Path) -> None:
        self._home = home.absolute()
        self._folder = self._home / "postgres"
        self._server = Server(self._folder)
        self._gateway = Gateway(self._folder)

    @contextmanager
    def running(self) -> Iterator[None]:
        """The server is up inside this block, and is started again if it dies."""
        users = self._folder / "users.lock"
        done = threading.Event()
        nurse = threading.Thread(target=self._revive_until, args=(done,), daemon=True)
        with ExitStack() as stack:
            stack.callback(self._stop_unless_held, users)
            with self._guard():
                stack.enter_context(locked(users, fcntl.LOCK_SH))
                self._bring_up()
            nurse.start()
            stack.callback(nurse.join)
            stack.callback(done.set)
            yield

    def url(self, database: str = "trackside") -> str:
        """The owner's URL, good inside `running`. The database is created if it is missing."""
        with self._guard():
            self._bring_up()
            with closing(psycopg2.connect(self._socket_url("postgres"))) as connection:
                connection.autocommit = True
                cursor = connection.cursor()
                cursor.execute("SELECT FROM pg_database WHERE datname = %s", [database])
                if not cursor.rowcount:
                    cursor.execute(f"CREATE DATABASE {quote_ident(database, cursor)}")
            return self._socket_url(database)

    @property
    def analyst_password(self) -> str:
        with self._guard():
            return self._password("analyst")

    def start(self, port: int) -> int:
        """Keep the server up, on loopback, until `stop`. Returns the port that it is on."""
        with self.running():
            return self._gateway.open(self._home, port)

    def stop(self) -> None:
        """Close the port. The server itself stops with the last command that uses it."""
        self._gateway.close()
        self._stop_unless_held(self._folder / "users.lock")

    def loopback_url(self, database: str = "trackside") -> str | None:
        """The owner's URL for other programs, between `start` and `stop`."""
        if (port := self._gateway.port()) is None:
            return None
        return f"postgresql://{OWNER}:{self._password('owner')}@127.0.0.1:{port}/{database}"

    @property
    def socket_path(self) -> Path:
        return self._server.socket_folder / f".s.PGSQL.{PORT}"

    @contextmanager
    def _guard(self) -> Iterator[None]:
        """One process at a time starts, stops or inspects the server."""
        self._home.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._folder.mkdir(mode=0o700, exist_ok=True)
        with locked(self._folder / "guard.lock"):
            yield

    def _bring_up(self) -> None:
        launched, deadline = False, time.monotonic() + PATIENCE_SECONDS
        while True:
            if not self._server.is_alive():
                if launched:
                    raise self._server.failure("did not start")
                self._server.launch(self._password("owner"))
                launched = True
            try:
                psycopg2.connect(self._socket_url("postgres"), connect_timeout=10).close()
                return
            except psycopg2.OperationalError as error:
                if "authentication failed" in str(error) or time.monotonic() > deadline:
                    raise TracksideError(
                        f"The private database in {self._folder} cannot be opened: {error}"
                    ) from None
            time.sleep(0.01)

    def _revive_until(self, done: threading.Event) -> None:
        pause = 1
        while not done.wait(pause):
            try:
                with self._guard():
                    if not self._server.is_alive():
                        log.warning("The private database has stopped. Starting it again.")
                        self._bring_up()
                pause = 1
            except (TracksideError, OSError) as error:
                log.error("%s", error)
                pause = 30

    def _stop_unless_held(self, users: Path) -> None:
        with self._guard():
            if not is_held(users):
                self._server.stop()

    def _socket_url(self, database: str) -> str:
        place = f"host={self._server.socket_folder}&port={PORT}"
        return f"postgresql://{OWNER}:{self._password('owner')}@/{database}?{place}"

    def _password(self, role: str) -> str:
        file = self._folder / f"{role}.password"
        if not file.exists():
            draft = file.with_suffix(".draft")
            draft.touch(mode=0o600)
            with draft.open("w") as opened:
                print(secrets.token_hex(24), end="", file=opened, flush=True)
                os.fsync(opened)
            draft.rename(file)
        return file.read_text()
