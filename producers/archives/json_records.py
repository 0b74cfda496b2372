"""Splits JSON lines, arrays and documents into records, each with the line that it starts on."""

import json
import re
from collections.abc import Iterator
from typing import Any

import msgspec

import stream.json
from producers.archives.table import Bad
from producers.archives.text import MAX_RECORD_CHARACTERS, TOO_LONG, Text
from stream.errors import BadRecordError

Record = tuple[int, str]

# An account archive's files assign their array to a variable.
_ASSIGNMENT = r"\s*(?:window\.[\w.]+\s*=|Grailbird\.[\w.]+\s*=)?\s*"
_DOCUMENT = re.compile(_ASSIGNMENT + r'(?:[\[\s]*\{\s*["}]|\[\s*(?:"[^\n]*"\s*[,\]]|"\s|\]\s*$))')
_BETWEEN = re.compile(r"[\s,;\[\]\ufeff]*")
_LIST_OF_OBJECTS = re.compile(r"\[\s*(?=\{)")
# Python writes these for missing numbers, although JSON has no such words.
_NOT_A_NUMBER = re.compile(rb'("(?:[^"\\]|\\.)*+")|NaN|-?Infinity')
_scan = json.JSONDecoder(strict=False, parse_int=len, parse_float=len).raw_decode
_any = msgspec.json.Decoder(float_hook=str)


def is_json(start: str) -> bool:
    return _DOCUMENT.match(start) is not None or _is_lines(start)


def split(text: Text) -> Iterator[list[Record | Bad]]:
    return _lines(text) if _is_lines(text.start()) else _Scanner(text).blocks()


def load(raw: str) -> Any:
    """One record as plain values, or BadRecordError. Fractions stay text, with all their digits."""
    encoded = raw.encode()
    try:
        return stream.json.decode(_any, encoded)
    except BadRecordError:
        if "NaN" not in raw and "Infinity" not in raw:
            raise
        return stream.json.decode(_any, _NOT_A_NUMBER.sub(lambda m: m[1] or b"null", encoded))


def _is_lines(start: str) -> bool:
    lines = [line for line in map(str.strip, start.split("\n", 20)[:20]) if line]
    whole = sum(line.startswith('{"') and line.endswith("}") for line in lines)
    glued = any('}{"' in line for line in lines)
    return (
        whole >= len(lines) / 2 > 0
        and lines[0][0] != "["
        and lines[0][-1] not in "{["
        and not glued
    )


def _lines(text: Text) -> Iterator[list[Record | Bad]]:
    done = 0
    for lines in text.lines():
        yield [
            Bad(number, line, TOO_LONG) if len(line) > MAX_RECORD_CHARACTERS else (number, record)
            for number, line in enumerate(lines, done + 1)
            if (record := line.strip("\ufeff\x1a\x1e \t,"))
        ]
        done += len(lines)


class _Scanner:
    """Takes one value after another, whatever brackets and commas stand between them."""

    def __init__(self, text: Text) -> None:
        self._pieces = text.pieces()
        self._buffer = next(self._pieces, "")
        self._at, self._line, self._ended = 0, 1, False
        self._skip(_ASSIGNMENT)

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
            try:
                end = _scan(self._buffer, self._at)[1]
            except RecursionError:
                reason, broken_at = "the JSON is nested too deeply", self._at + 1
            except json.JSONDecodeError as error:
                reason, broken_at = f"JSON is malformed: {error.msg}", error.pos
                if error.msg.startswith("Unterminated") or len(self._buffer) - broken_at < 10:
                    reason, broken_at = "the record is cut off", len(self._buffer)
            else:
                yield line, self._take(end)
                continue
            too_long = len(self._buffer) - self._at > MAX_RECORD_CHARACTERS
            if too_long and (inner := _LIST_OF_OBJECTS.search(self._buffer, self._at, broken_at)):
                self._take(inner.end())
            elif (after := self._next_record(broken_at)) or too_long or self._ended:
                yield Bad(
                    line, self._take(after or len(self._buffer)), TOO_LONG if too_long else reason
                )
            else:
                return

    def _next_record(self, broken_at: int) -> int | None:
        """Where an object starts as the broken one did: with its first key, indented as much."""
        opening = re.compile(r'\{\s*"[^"\n]*"').match(self._buffer, self._at)
        if broken_at == len(self._buffer):
            return None
        like = re.escape(opening[0]) if opening else r'\{\s*"'
        found = re.compile(rf"[,\n}}]\s*({like})").search(self._buffer, self._at)
        return found.start(1) if found else None

    def _skip(self, pattern: str | re.Pattern[str]) -> int:
        if found := re.compile(pattern).match(self._buffer, self._at):
            self._take(found.end())
        return self._at

    def _take(self, end: int) -> str:
        taken = self._buffer[self._at : end]
        self._at, self._line = end, self._line + taken.count("\n")
        return taken
