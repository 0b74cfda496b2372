"""The loopback port of `db start`: a process that relays it to the server's socket.

PostgreSQL opens a port only on a restart, which would cut off the commands that are using it.
"""

import os
import signal
import socket
import subprocess
import sys
import threading
from pathlib import Path

from db.cluster.locks import is_held, locked
from stream.errors import TracksideError


class Gateway:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        # The relay holds a lock on this file, which names its process and its port.
        self._record = folder / "gateway.lock"

    def port(self) -> int | None:
        if not self._record.exists():
            return None
        with locked(self._folder / "gateway-guard.lock"):
            return self._relay()[1] if is_held(self._record) else None

    def open(self, home: Path, port: int) -> int:
        with locked(self._folder / "gateway-guard.lock"):
            if not is_held(self._record):
                self._spawn(home, port)
            return self._relay()[1]

    def close(self) -> None:
        if self.port() is not None:
            os.kill(self._relay()[0], signal.SIGTERM)
            with locked(self._record):  # granted once the relay has ended
                pass

    def _relay(self) -> tuple[int, int]:
        process, port = self._record.read_text().split()
        return int(process), int(port)

    def _spawn(self, home: Path, port: int) -> None:
        try:
            listener = socket.create_server(("127.0.0.1", port))
        except OSError as error:
            raise TracksideError(
                f"Cannot listen on port {port}: {os.strerror(error.errno or 0)}. "
                "Set TRACKSIDE_DATABASE_PORT to another."
            ) from None
        with listener, locked(self._record) as record:
            relay = subprocess.Popen(
                [sys.executable, "-P", "-m", "db.cluster.relay", home, str(listener.fileno())],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                cwd="/",
                pass_fds=[listener.fileno(), record],
                start_new_session=True,
                text=True,
            )
            self._record.write_text(f"{relay.pid} {listener.getsockname()[1]}")
        threading.Thread(target=relay.wait, daemon=True).start()
        assert relay.stdout
        with relay.stdout:
            if (said := relay.stdout.readline()) != "ready\n":
                said += relay.stdout.read()
                raise TracksideError(f"The database's port did not open: {said[-200:]}")
