"""Finds the files behind paths, folders, patterns and zips, and opens them decompressed."""

import glob
import hashlib
import io
import re
import shutil
import sys
import tempfile
import zipfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path, PurePath
from typing import IO, Any

from producers.archives.compression import DAMAGE, decompressed
from stream.errors import TracksideError

_WORKBOOK_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}
# Hidden files, Excel's locks, and what comes along with a data set or an account archive.
_NOT_DATA = re.compile(
    r"(^|/)(\.|~\$|__MACOSX/|assets/|(readme|licen[cs]e)[^/]*$)"
    r"|\.(md|html?|css|py|ipynb|pdf|docx?|jpe?g|png|gif|webp|svg|mp4|toml|ya?ml|xml|log)$"
    r"|(^|/)(?!tweets?(-part\d+)?\.js$)[^/]*\.js$",
    re.IGNORECASE,
)


class NotPostsError(TracksideError):
    """The file holds nothing that can be read as posts. One of many in a folder is passed over."""


@dataclass(eq=False)
class File:
    """Can be opened any number of times. `named` is false for one found in a folder or a zip."""

    name: str
    size: int
    named: bool
    open_raw: Callable[[], IO[bytes]]
    # Of the latest pass: how many stored bytes it has read, and what ended it early.
    position: int = field(default=0, init=False)
    damage: str | None = field(default=None, init=False)

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        with self.open_raw() as raw, decompressed(raw) as content:
            yield io.BufferedReader(_UpToDamage(self, raw, content))

    def start(self, size: int) -> bytes:
        with self.open() as stream:
            return stream.read(size)

    @cached_property
    def import_id(self) -> str:
        with self.open_raw() as raw:
            digest = hashlib.sha256()
            while chunk := raw.read(1 << 20):
                digest.update(chunk)
        return f"{PurePath(self.name).name[-60:]}@{digest.hexdigest()[:8]}"


class _UpToDamage(io.RawIOBase):
    """Ends where a download was cut off, so that the posts before that point are kept."""

    def __init__(self, file: File, raw: IO[bytes], content: Any) -> None:
        self._file, self._raw, self._content = file, raw, content
        file.damage = None

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            data = b"" if self._file.damage else self._content.read1(len(buffer))
        except DAMAGE as error:
            self._file.damage, data = str(error), b""
        self._file.position = self._raw.tell()
        buffer[: len(data)] = data
        return len(data)


def find(paths: Iterable[str | Path], stack: ExitStack) -> Iterator[File]:
    """`-` is standard input. The files stay readable until `stack` closes."""
    for given in map(str, paths):
        if given == "-":
            yield from _unzipped(spool("stdin", sys.stdin.buffer, stack), stack)
            continue
        path = Path(given).expanduser()
        matches = [path] if path.exists() else sorted(glob.glob(str(path), recursive=True))  # noqa: PTH207
        if not matches:
            raise TracksideError(f"There is no file {given}. Check the path.")
        for match in map(Path, matches):
            for file in _under(match, match == path, stack):
                yield from _unzipped(file, stack)


def spool(name: str, stream: IO[bytes], stack: ExitStack) -> File:
    """A copy on disk of what can be read only once."""
    copy = stack.enter_context(tempfile.NamedTemporaryFile(prefix="trackside-"))  # noqa: SIM115
    shutil.copyfileobj(stream, copy)
    copy.flush()
    return File(name, copy.tell(), True, lambda: Path(copy.name).open("rb"))


def _under(path: Path, named: bool, stack: ExitStack) -> Iterator[File]:
    # A name that is not UTF-8 could be neither printed nor stored.
    name = str(path).encode(errors="replace").decode()
    if path.is_dir():
        for inner in sorted(path.rglob("*")):
            if inner.is_file() and not _NOT_DATA.search(inner.relative_to(path).as_posix()):
                yield from _under(inner, False, stack)
    elif path.is_file():
        yield File(name, path.stat().st_size, named, lambda: path.open("rb"))
    else:
        with path.open("rb") as pipe:
            yield spool(name, pipe, stack)


def _unzipped(file: File, stack: ExitStack) -> Iterator[File]:
    with file.open_raw() as raw:
        is_zip = raw.read(4) in (b"PK\3\4", b"PK\5\6")
    if not is_zip:
        yield file
        return
    try:
        with file.open_raw() as raw, zipfile.ZipFile(raw) as archive:
            members = archive.infolist()
    except zipfile.BadZipFile:
        raise TracksideError(f"{file.name} is cut off or damaged. Get a new copy.") from None
    if _WORKBOOK_PARTS & {member.filename for member in members}:
        yield file
        return
    archive = stack.enter_context(zipfile.ZipFile(stack.enter_context(file.open_raw())))
    members = [m for m in members if not m.is_dir() and not _NOT_DATA.search(m.filename)]
    for member in sorted(members, key=lambda member: member.filename):
        name = f"{file.name}/{member.filename}"
        named = file.named and len(members) == 1
        yield File(name, member.file_size, named, partial(_member, archive, member, name))


def _member(archive: zipfile.ZipFile, member: zipfile.ZipInfo, name: str) -> IO[bytes]:
    try:
        return archive.open(member.filename)
    except (RuntimeError, zipfile.BadZipFile) as error:
        raise TracksideError(f"Cannot open {name}: {error}. Unpack the zip first.") from None
