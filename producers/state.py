"""The state folder, where a live source keeps its position between runs."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Generic, TypeVar

import msgspec

from stream.errors import TracksideError

T = TypeVar("T", bound=msgspec.Struct)


@contextmanager
def claim(folder: Path, source: str) -> Iterator[None]:
    """Two listeners would overwrite each other's positions, and on X pay for each post twice."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    with (folder / f"{source}.lock").open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise TracksideError(
                f"`listen {source}` is already running. One process follows every watch: "
                "stop it, and give --watch once for each."
            ) from None
        yield


class StateFile(Generic[T]):
    """`value`, as JSON. A crash leaves either the old file or the new one."""

    def __init__(self, path: Path, kind: type[T]) -> None:
        self._path = path
        try:
            self.value = msgspec.json.decode(path.read_bytes(), type=kind)
        except FileNotFoundError:
            self.value = kind()
        except msgspec.DecodeError as error:
            raise TracksideError(
                f"Cannot read the saved position {path}: {error}. Delete it to start from now."
            ) from None

    def save(self) -> None:
        draft = self._path.with_suffix(".draft")
        write_durably(draft, "wb", msgspec.json.encode(self.value))
        draft.replace(self._path)


def write_durably(path: Path, mode: str, data: bytes) -> None:
    with path.open(mode) as file:
        file.write(data)
        file.flush()
        os.fsync(file)
