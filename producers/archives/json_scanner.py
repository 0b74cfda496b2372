"""Takes JSON values one after another, whatever brackets and commas stand between them."""

import json
import re
from collections.abc import Iterator

from producers.archives.json_shapes import WRAPPERS
from producers.archives.table import Bad
from producers.archives.text import MAX_RECORD_CHARACTERS, TOO_LONG, Text

# The line on which a value starts, and its text.
Record = tuple[int, str]

_COMMENT = r"(?:```|//|# )[^\n]*\n"
# An account archive's files assign their array to a variable.
PREFACE = re.compile(rf"(?:\s|{_COMMENT})*+(?:(?:window|Grailbird)\.[\w.]+\s*=\s*)?")
_BETWEEN = re.compile(rf"(?:[\s,;\[\]}}\ufeff]+|{_COMMENT}|```)*")
_WRAPPER = re.compile(rf'\{{\s*"(?:comments|{"|".join(WRAPPERS)})"\s*:\s*\[')
_LIST_OF_OBJECTS = re.compile(r"\[\s*(?=\{)")
_KEY = re.compile(r'"[^"\n]*"\s*:\s*')
_scan = json.JSONDecoder(strict=False, parse_int=len, parse_float=len).raw_decode


class Scanner:
    """Holds one record at a time, and goes on after a broken one."""

    def __init__(self, text: Text) -> None:
        self._pieces = text.pieces()
        self._buffer = next(self._pieces, "")
        self._at, self._line, self._ended = 0, 1, False
        self._skip(PREFACE)

    def blocks(self) -> Iterator[list[Record | Bad]]:
        while True:
            yield list(self._whole_records())
            if self._ended:
                return
            rest = self._buffer[self._at :]
            # Doubling keeps the rescans of a long record in proportion to its length.
            more = ""
            while len(more) <= len(rest) and not self._ended:
                more += (piece := next(self._pieces, ""))
                self._ended = not piece
            self._buffer, self._at = rest + more, 0

    def _whole_records(self) -> Iterator[Record | Bad]:
        while self._skip(_BETWEEN) < len(self._buffer):
            line = self._line
            # Only what follows the list in a wrapper that was entered has a key.
            key = _KEY.match(self._buffer, self._at)
            if key and _LIST_OF_OBJECTS.match(self._buffer, key.end()):
                self._take(key.end())
                continue
            try:
                end = _scan(self._buffer, key.end() if key else self._at)[1]
            except RecursionError:
                broken_at = self._at + 1
            except json.JSONDecodeError as error:
                is_cut = error.msg.startswith("Unterminated") or len(self._buffer) - error.pos < 10
                broken_at = len(self._buffer) if is_cut else error.pos
            else:
                if end == len(self._buffer) and not self._ended:
                    return
                raw = self._take(end)
                if not key:
                    yield line, raw
                continue
            too_long = len(self._buffer) - self._at > MAX_RECORD_CHARACTERS
            if broken_at == len(self._buffer) and not (too_long or self._ended):
                return
            # The posts in a list are not lost with the object that wraps them.
            if (too_long or _WRAPPER.match(self._buffer, self._at)) and (
                inner := _LIST_OF_OBJECTS.search(self._buffer, self._at, broken_at)
            ):
                self._take(inner.end())
            elif (after := self._next_record()) or too_long or self._ended:
                # The parser says what is wrong with it, unless it can mend it.
                raw = self._take(after or len(self._buffer)).rstrip(",] \t\n")
                yield Bad(line, raw, TOO_LONG) if too_long else (line, raw)
            else:
                return

    def _next_record(self) -> int | None:
        """Where an object starts as the broken one did: with its first key, indented as much."""
        opening = re.compile(r'\{\s*"[^"\n]{0,100}"').match(self._buffer, self._at)
        like = re.escape(opening[0]) if opening else r'\{\s*"'
        found = re.compile(rf"[,\n}}][ \t]*+({like})").search(self._buffer, self._at)
        return found.start(1) if found else None

    def _skip(self, pattern: re.Pattern[str]) -> int:
        if found := pattern.match(self._buffer, self._at):
            self._take(found.end())
        return self._at

    def _take(self, end: int) -> str:
        taken = self._buffer[self._at : end]
        self._at, self._line = end, self._line + taken.count("\n")
        return taken
