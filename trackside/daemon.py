"""A daemon's life: signals, metrics, the health file and the watchdog."""

import logging
import os
import signal
import socket
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from stream.errors import TracksideError
from stream.life import Life
from stream.patience import StoppedError
from trackside.settings import Settings

log = logging.getLogger(__name__)
EXIT_HUNG = 70
# Compose kills a container ten seconds after SIGTERM.
_STOP_SECONDS = 8


@contextmanager
def daemon(settings: Settings, name: str) -> Iterator[Life]:
    """Run the body as a daemon. The process ends by force if the body stops beating."""
    from prometheus_client import start_http_server

    life = Life()
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: life.stop())
    try:
        server, _ = start_http_server(settings.metrics_port, settings.metrics_host)
    except OSError as error:
        raise TracksideError(
            f"Cannot serve metrics: {error}. Set TRACKSIDE_METRICS_PORT."
        ) from None
    log.info("%s started; metrics at http://%s:%d/metrics", name, *server.server_address[:2])
    health_file = _health_folder(settings) / f"{name}.{os.getpid()}"
    settings.home.mkdir(mode=0o700, parents=True, exist_ok=True)
    health_file.parent.mkdir(parents=True, exist_ok=True)
    done = threading.Event()
    watchdog = threading.Thread(
        target=_watch, args=(life, done, health_file, settings.hang_seconds), daemon=True
    )
    watchdog.start()
    try:
        with suppress(StoppedError):
            yield life
    finally:
        done.set()
        watchdog.join()
        health_file.unlink(missing_ok=True)
    log.info("%s stopped", name)


def _watch(life: Life, done: threading.Event, health_file: Path, hang_seconds: int) -> None:
    """kafka-python can block for ever in a commit, where no exception can reach it."""
    running_at = time.monotonic()
    while True:
        now = time.monotonic()
        silent = life.silent_seconds()
        if not life.stopping:
            running_at = now
        if silent > hang_seconds or now - running_at > _STOP_SECONDS:
            log.error("No progress for %d s: ending. Unconfirmed work will be redone.", silent)
            health_file.unlink(missing_ok=True)
            os._exit(EXIT_HUNG)
        # The file's time says until when the daemon counts as healthy.
        healthy_until = time.time() - silent + hang_seconds / 2
        health_file.touch()
        os.utime(health_file, (healthy_until, healthy_until))
        if done.wait(0.5):
            return


def health(settings: Settings) -> dict[str, bool]:
    """Whether each daemon running on this host is making progress, by `name.pid`."""
    found = {}
    for file in _health_folder(settings).glob("*.*"):
        try:
            os.kill(int(file.suffix[1:]), 0)
            found[file.name] = file.stat().st_mtime > time.time()
        except (ProcessLookupError, PermissionError, FileNotFoundError):
            file.unlink(missing_ok=True)
    return found


def _health_folder(settings: Settings) -> Path:
    # Containers can share the home folder, and their process ids repeat.
    return settings.home / "run" / socket.gethostname()
