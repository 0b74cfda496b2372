"""A file as text, a piece at a time."""

import io
from collections.abc import Iterator
from dataclasses import dataclass

import charset_normalizer

from producers.archives.files import File

MAX_RECORD_CHARACTERS = 16_000_000
TOO_LONG = f"the record is longer than {MAX_RECORD_CHARACTERS:,} characters"
PIECE = 1 << 18
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]
_ASCII = bytes(range(128))


@dataclass
class Text:
    """A damaged character reads as U+FFFD. `newline` is as for `open`."""

    file: File
    encoding: str

    def pieces(self, newline: str | None = None) -> Iterator[str]:
        with (
            self.file.open() as stream,
            io.TextIOWrapper(stream, self.encoding, "replace", newline) as text,
        ):
            piece = text.read(PIECE).lstrip("\ufeff")
            while piece:
                yield piece
                piece = text.read(PIECE)

    def start(self) -> str:
        return next(self.pieces(), "")

    def lines(self, newline: str | None = None) -> Iterator[list[str]]:
        """Batches of lines without their ends. Of a line past the limit, only enough to tell."""
        rest = ""
        for piece in self.pieces(newline):
            lines = piece.split("\n")
            lines[0] = rest if len(rest) > MAX_RECORD_CHARACTERS else rest + lines[0]
            rest = lines.pop()
            if lines:
                yield lines
        if rest:
            yield [rest]


def encoding_of(file: File) -> str:
    match = charset_normalizer.from_bytes(
        _sample(file), cp_isolation=_ENCODINGS, threshold=1
    ).best()
    return match.encoding if match and match.encoding != "ascii" else "utf_8"


def _sample(file: File) -> bytes:
    """The bytes that say most about the encoding, which may come after megabytes of ASCII."""
    with file.open() as stream:
        piece = stream.read(PIECE)
        if piece.count(0) > len(piece) / 20 or piece.startswith((b"\xff\xfe", b"\xfe\xff")):
            return piece[:4096]
        while piece and piece.isascii():
            piece = stream.read(PIECE)
        piece += stream.readline(PIECE)
    # One line, so that a damaged byte elsewhere does not speak for the whole file.
    return max(piece.splitlines() or [b""], key=lambda line: len(line.translate(None, _ASCII)))
