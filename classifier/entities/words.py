"""A batch of posts as one run of bytes, cut into words once for every finder."""

import string
from bisect import bisect
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

Positions = NDArray[np.intp]
Mask = NDArray[np.bool_]
Bytes = NDArray[np.uint8]

BETWEEN_POSTS = "\x00"
_MARGIN_WORDS = 16
_MARGIN = f" {BETWEEN_POSTS}".encode() * _MARGIN_WORDS + b" " * 8
_SPACE = ord(" ")
# "@" and "_" stay inside words, so that a handle such as @drm_kota names no place.
_GAPS = bytes(b for b in range(1, 128) if not chr(b).isalnum() and chr(b) not in "@_")
_FOLD = bytes.maketrans(
    _GAPS + string.ascii_uppercase.encode(), b" " * len(_GAPS) + string.ascii_lowercase.encode()
)
# Where runs of punctuation, symbols and emoji start and stop, beyond ASCII.
_SIGNS = (
    0x80,
    0xC0,
    0xD7,
    0xD8,
    0x60C,
    0x620,
    0x964,
    0x966,
    0x2000,
    0x3040,
    0xFE00,
    0xFE70,
    0xFEFF,
)
_DEVANAGARI_DIGITS = {chr(0x966 + digit): str(digit) for digit in range(10)}


@dataclass(frozen=True)
class Findings:
    """For each thing found, in reading order: its post's row, and its place in `names`."""

    rows: Positions
    names: pl.Series
    choices: Positions

    @classmethod
    def of_numbers(cls, rows: Positions, numbers: pl.Series) -> "Findings":
        values = numbers.cast(pl.Int64).to_numpy()
        _, firsts, choices = np.unique(values, return_index=True, return_inverse=True)
        return cls(rows, numbers, firsts[choices])


@dataclass(frozen=True)
class Words:
    """A batch's words, in order, with their numbers in a vocabulary.

    A marker stands between posts and sixteen stand at each end, so a finder may look that far
    around any word.
    """

    posts: int
    numbers: Positions
    rows: Positions
    starts: Positions
    ends: Positions
    raw: Bytes

    def in_capitals(self, at: Positions) -> Mask:
        """Whether words in ASCII letters start and end with a capital."""
        return self.capitalised(at) & (self.raw[self.ends[at] - 1] <= ord("Z"))

    def capitalised(self, at: Positions) -> Mask:
        return self.raw[self.starts[at]] <= ord("Z")

    def preceded_by(self, at: Positions, character: str) -> Mask:
        return np.asarray(self.raw[self.starts[at] - 1] == ord(character))


def join(texts: pl.Series) -> bytes:
    """The texts without their links, between markers."""
    text = pl.first().str.replace_all(r"https?://[!-~]+", " ")
    text = text.str.replace_many(_DEVANAGARI_DIGITS | {BETWEEN_POSTS: " "})
    joined = texts.to_frame().select(text.str.join(f" {BETWEEN_POSTS} ").cast(pl.Binary))
    return b"".join([_MARGIN, joined.item(), _MARGIN])


def rows_of(is_marker: Mask) -> Positions:
    return np.cumsum(is_marker) - _MARGIN_WORDS


def split(joined: bytes) -> tuple[Positions, Positions, NDArray[np.uint64]]:
    """Where each word starts and ends, and a hash of it that ignores case."""
    folded = np.frombuffer(bytearray(joined.translate(_FOLD)), np.uint8)
    leads = np.flatnonzero(folded >= 0xC0)
    points, widths = code_points(folded, leads)
    signs = np.searchsorted(_SIGNS, points, "right") % 2 == 1
    for offset in range(4):
        folded[leads[signs & (widths > offset)] + offset] = _SPACE
    gaps = folded == _SPACE
    starts, ends = (np.flatnonzero(gaps[1:] != gaps[:-1]) + 1).reshape(-1, 2).T.copy()
    return starts, ends, _hashes(folded, starts, ends)


def code_points(raw: Bytes, at: Positions) -> tuple[Positions, Positions]:
    """Decode the characters of two or more bytes that start at these offsets; give their widths."""
    one, two, three = (raw[at + offset].astype(np.intp) for offset in range(3))
    widths = 2 + (one >= 0xE0) + (one >= 0xF0)
    short, long = (one & 31) << 6 | two & 63, (one & 15) << 12 | (two & 63) << 6 | three & 63
    return np.choose(widths - 2, [short, long, 0x10000]), widths


def hash_each(words: Sequence[str]) -> NDArray[np.uint64]:
    return split(f" {' '.join(words)}{' ' * 8}".encode())[2]


def words_of(phrase: str) -> tuple[str, ...]:
    """The words of a name, in the form that posts are cut into."""
    spelt = "".join(" " if bisect(_SIGNS, ord(c)) % 2 or c == BETWEEN_POSTS else c for c in phrase)
    return tuple(spelt.encode().translate(_FOLD).decode().split())


def _hashes(folded: Bytes, starts: Positions, ends: Positions) -> NDArray[np.uint64]:
    """Mix each word's length with its first, middle and last eight bytes."""
    eights = np.ndarray((len(folded) - 7,), "<u8", folded.data, strides=(1,))
    sizes = ends - starts
    odd = np.uint64(0x9E3779B97F4A7C15)
    hashes = (eights[starts] << (8 * np.maximum(8 - sizes, 0)).view(np.uint64)) * odd
    long = np.flatnonzero(sizes > 8)
    mixed = hashes[long] + sizes[long].view(np.uint64)
    for offsets in ((starts[long] + ends[long]) // 2 - 4, ends[long] - 8):
        mixed = ((mixed ^ mixed >> 29) + eights[offsets]) * odd
    hashes[long] = mixed
    return np.asarray((hashes ^ hashes >> 32) * odd)
