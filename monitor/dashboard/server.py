"""Runs the web server on a thread, and keeps the search index up to date beside it."""

import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager

import uvicorn

from db import figures, search_index
from db.connection import Database
from db.reading import snapshot
from monitor.dashboard import app
from monitor.dashboard.site import Site
from stream import metrics
from stream.errors import TracksideError
from stream.life import Life
from stream.patience import patiently

_IDLE_SECONDS = 1
_DRAIN_SECONDS = 3


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        raise TracksideError(
            f"Cannot listen on {host}, port {port}: {error.strerror}. "
            "Stop what is using it, or set TRACKSIDE_DASHBOARD_HOST or TRACKSIDE_DASHBOARD_PORT."
        ) from None
    # Otherwise each page's body waits 40 ms for its headers to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def address(listener: socket.socket) -> str:
    """Where a browser on this machine finds it."""
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"


@contextmanager
def serving(site: Site, listener: socket.socket) -> Iterator[threading.Thread]:
    config = uvicorn.Config(
        app.build(site),
        log_config=None,
        access_log=False,  # an address can hold what somebody searched for
        server_header=False,
        lifespan="off",
        ws="none",
        timeout_graceful_shutdown=_DRAIN_SECONDS,
    )
    server = uvicorn.Server(config)
    thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
    thread.start()
    try:
        yield thread
    finally:
        server.should_exit = True
        thread.join()


def keep_up(database: Database, web: threading.Thread, life: Life) -> None:
    """Index new posts until asked to stop."""
    while not life.stopping:
        if not web.is_alive():
            raise TracksideError("The web server has stopped. Start `trackside serve` again.")
        life.beat()
        if not patiently(lambda: search_index.build_next(database, life), life):
            patiently(lambda: _note_newest_post(database), life)
            life.wait(_IDLE_SECONDS)


def _note_newest_post(database: Database) -> None:
    with snapshot(database) as reading:
        times = [watch.newest_post for watch in figures.watches(reading).values()]
    if newest := max(filter(None, times), default=None):
        metrics.NEWEST_POST.set(newest.timestamp())
