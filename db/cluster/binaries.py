"""Finds the machine's own PostgreSQL."""

import re
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path

from stream.errors import TracksideError

OLDEST_VERSION = 15
# Debian, Red Hat and Homebrew keep the server off the PATH.
_FOLDERS = (
    "usr/lib/postgresql/*/bin",
    "usr/pgsql-*/bin",
    "opt/homebrew/opt/postgresql*/bin",
    "usr/local/opt/postgresql*/bin",
)


def find_binaries(version: int | None = None) -> Path:
    """The folder of `postgres` and `initdb`. Data opens only in the major version that wrote it."""
    for server in _servers():
        said = subprocess.run([server, "--version"], capture_output=True, text=True).stdout
        found = int(number[0]) if (number := re.search(r"\d+", said)) else 0
        if found == version or (version is None and found >= OLDEST_VERSION):
            return server.parent
    if version:
        raise TracksideError(
            f"The private database was made by PostgreSQL {version}, which is not installed. "
            "Install that version."
        )
    raise TracksideError(
        f"PostgreSQL {OLDEST_VERSION} or later is not installed. Install it (`make setup` does), "
        "or set TRACKSIDE_DATABASE_URL."
    )


def _servers() -> Iterator[Path]:
    for pattern in _FOLDERS:
        yield from sorted(Path("/").glob(f"{pattern}/postgres"), reverse=True)
    if on_path := shutil.which("postgres"):
        yield Path(on_path).resolve()
