"""A file as text, a piece at a time."""

import io
import math
from collections.abc import Iterator
from dataclasses import dataclass

import charset_normalizer

from producers.archives.files import File

MAX_RECORD_CHARACTERS = 16_000_000
TOO_LONG = f"the record is longer than {MAX_RECORD_CHARACTERS:,} characters"
PIECE = 1 << 18
_NARROW = ["utf_8", "cp1252"]
_WIDE = ["utf_32", "utf_16", "utf_16_le", "utf_16_be"]
_ASCII, _NOT_ASCII = bytes(range(128)), bytes(range(128, 256))


@dataclass
class Text:
    """A damaged character reads as U+FFFD. `newline` is as for `open`."""

    file: File
    encoding: str
    # Set when `lines` comes to a last line that nothing ends.
    ended_mid_line: bool = False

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
        rest, self.ended_mid_line = "", False
        for piece in self.pieces(newline):
            lines = piece.split("\n")
            lines[0] = rest if len(rest) > MAX_RECORD_CHARACTERS else rest + lines[0]
            rest = lines.pop()
            if lines:
                yield lines
        if rest and not self.file.damage:
            self.ended_mid_line = True
            yield [rest]


def encoding_of(file: File) -> str:
    sample, likely = _sample(file)
    fitting = charset_normalizer.from_bytes(
        sample, cp_isolation=likely, threshold=math.inf, preemptive_behaviour=False
    )
    # Posts are too full of emoji and symbols for the library's ranking to put UTF-8 first.
    names = [match.encoding for match in fitting]
    return "utf_8" if "utf_8" in names or not names else names[0]


def _sample(file: File) -> tuple[bytes, list[str]]:
    """The bytes that say most about the encoding, and those that it could be."""
    with file.open() as stream:
        piece = stream.read(PIECE)
        if piece.count(0) > 2 + len(piece) / 30 or piece.startswith((b"\xff\xfe", b"\xfe\xff")):
            # A cut that falls inside an emoji would spoil the sample.
            end = min(len(piece), 4096) & ~3
            while any(0xD8 <= byte <= 0xDB for byte in piece[end - 2 : end]):
                end -= 2
            return piece[:end], _WIDE
        while piece and piece.isascii():
            piece = stream.read(PIECE)
        piece += stream.readline(PIECE)
    # One line, so that a damaged byte elsewhere does not speak for the whole file.
    line = max(piece.splitlines() or [b""], key=lambda line: len(line.translate(None, _ASCII)))
    return line.rstrip(_NOT_ASCII) if len(line) > PIECE else line, _NARROW
