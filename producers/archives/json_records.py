"""Splits JSON lines, arrays and documents into records, each with the line that it starts on."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, TypeVar

import msgspec

import stream.json
from producers.archives.json_scanner import PREFACE, Record, Scanner
from producers.archives.table import Bad
from producers.archives.text import MAX_RECORD_CHARACTERS, TOO_LONG, Text
from stream.errors import BadRecordError

T = TypeVar("T")

_DOCUMENT = re.compile(r'[\[\s]*+\{\s*["}]|\[\s*(?:"(?:[^"\\\n]|\\.)*+"\s*[,\]]|\]\s*$)')
_WHOLE_LINE = re.compile(r'\{\s*"')
# Python writes NaN for a missing number, and people leave a last comma.
_SLIPS = re.compile(rb'("(?:[^"\\]|\\.)*+"?)|(NaN|-?Infinity)|,(?=\s*[}\]])')
_any = msgspec.json.Decoder(float_hook=str)


def is_json(text: Text) -> bool:
    return _DOCUMENT.match(PREFACE.sub("", text.start(), count=1)) is not None or _is_lines(text)


def split(text: Text) -> Iterator[list[Record | Bad]]:
    return _lines(text) if _is_lines(text) else Scanner(text).blocks()


def load(raw: str) -> Any:
    """One record as plain values. Fractions stay text, with all their digits."""
    return parsed(raw, partial(stream.json.decode, _any))


def parsed(raw: str, parse: Callable[[bytes], T]) -> T:
    """Raises BadRecordError unless the record can be parsed as it is, or with its slips mended."""
    encoded = raw.encode()
    try:
        return parse(encoded)
    except BadRecordError:
        mended = _SLIPS.sub(lambda slip: slip[1] or (b"null" if slip[2] else b""), encoded)
        if mended == encoded:
            raise
        return parse(mended)


def _is_lines(text: Text) -> bool:
    """Whether most of the first lines are whole objects, which are then quick to split."""
    start = ""
    for piece in text.pieces():
        start += piece
        if start.count("\n") > 2 or len(start) > MAX_RECORD_CHARACTERS or start[0] == "[":
            break
    lines = [line for line in map(str.strip, start.split("\n", 20)[:20]) if line]
    whole = sum(_WHOLE_LINE.match(line) is not None and line.endswith("}") for line in lines)
    if len(lines) < 2 or lines[0][0] == "[" or lines[0][-1] in "{[":
        return False
    return whole >= len(lines) / 2 and not any('}{"' in line for line in lines)


def _lines(text: Text) -> Iterator[list[Record | Bad]]:
    done = 0
    for lines in text.lines():
        yield [
            Bad(number, line, TOO_LONG) if len(line) > MAX_RECORD_CHARACTERS else (number, record)
            for number, line in enumerate(lines, done + 1)
            if (record := line.strip("\ufeff\x1a\x1e \t,"))
        ]
        done += len(lines)
