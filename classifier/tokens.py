"""Splits a batch of texts into hashed words, as arrays.

The character classes and the hash are defined here and by no library, so an upgrade cannot change
what stored weights mean. Any change to them needs a new `linear.FORMAT`.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np
import polars as pl
from numpy.typing import NDArray

from classifier.text import HANDLE, LINK, bounded

Ints = NDArray[np.int64]
Hashes = NDArray[np.uint64]

ODD = np.uint64(0x9E3779B97F4A7C15)

# Handles and links say who and where, which would tie the model to one service.
_DROPPED = rf"{LINK}|{HANDLE}|['’‘`\x{{200C}}\x{{200D}}]"
# A word goes on while each character's kind shares a bit with the next one's, shifted. So a
# capital after a small letter starts a word, which opens up hashtags such as #WorstService.
_SPACE, _SYMBOL = 0, 0x80
_SMALL, _CAPITAL, _DIGIT = 0x11, 0x23, 0x44
_KINDS = {
    _SMALL: ("a-z", "À-ῼ", "ぁ-힣"),
    _CAPITAL: ("A-Z",),
    _DIGIT: ("0-9", "०-९", "\u0660-\u0669"),
    _SYMBOL: ("!", "#-%", "(-)", ":-;", "?", "\u061f", "₠-₿", "←-\u2bff", "\U0001f000-\U0001faff"),
    _SPACE: ("।-॥", "\u060c-\u061b", "\u06d4", "\U0001f3fb-\U0001f3ff"),
}


@dataclass(frozen=True)
class Tokens:
    """A batch's words in reading order. Each is `letters[start:end]`, from the text in its row."""

    letters: NDArray[np.uint32]
    starts: Ints
    ends: Ints
    hashes: Hashes
    rows: Ints

    def take(self, which: Ints) -> "Tokens":
        starts, ends = self.starts[which], self.ends[which]
        return Tokens(self.letters, starts, ends, self.hashes[which], self.rows[which])

    def distinct(self) -> tuple["Tokens", Ints]:
        """Give each word once, and every token's place among them."""
        _, first, places = np.unique(self.hashes, return_index=True, return_inverse=True)
        return self.take(first), places

    def words(self) -> list[str]:
        text = self.letters.tobytes().decode("utf-32-le")
        return [text[start:end] for start, end in zip(self.starts, self.ends, strict=True)]


def tokenise(texts: pl.Series) -> Tokens:
    """Find words, in small letters and with every digit a zero, and emoji and telling marks."""
    texts = bounded(texts).str.replace_all(_DROPPED, "")
    joined = f" {texts.str.join(' ').item()} "
    entries = _CHARACTERS.take(np.frombuffer(joined.encode("utf-32-le"), np.uint32), mode="clip")
    letters, kinds = entries >> np.uint32(8), entries.astype(np.uint8)
    apart = (kinds[:-1] & kinds[1:] >> 4 & 7) == 0
    starts = np.flatnonzero(apart & (kinds[1:] != _SPACE)) + 1
    ends = np.flatnonzero(apart & (kinds[:-1] != _SPACE)) + 1

    text_ends = (texts.str.len_chars().to_numpy() + 1).cumsum(dtype=np.int64)
    counts = np.diff(np.searchsorted(starts, text_ends), prepend=0)
    rows = np.repeat(np.arange(len(texts)), counts)
    return Tokens(letters, starts, ends, _hashes(letters, starts, ends), rows)


def mix(values: Hashes) -> Hashes:
    values = values * ODD
    values ^= values >> 32
    return values


def _hashes(letters: NDArray[np.uint32], starts: Ints, ends: Ints) -> Hashes:
    """Each word as a polynomial in `ODD`, cut out of one running sum over the whole batch."""
    powers = _powers(len(letters).bit_length())[: len(letters)]
    sums = (letters * powers).cumsum()
    # Raising every word to the batch's last power, and then undoing that, forgets where it stood.
    undo = np.uint64(pow(int(ODD), -len(letters), 1 << 64))
    return mix((sums[ends - 1] - sums[starts - 1]) * powers[::-1][starts] * undo)


@cache
def _powers(bits: int) -> Hashes:
    return np.full(1 << bits, ODD).cumprod()


def _character_table() -> NDArray[np.uint32]:
    """For each code point, the character that it folds to, above a byte for its kind."""
    kinds = np.zeros(0x1FB01, np.uint32)
    for kind, spans in _KINDS.items():
        for span in spans:
            kinds[ord(span[0]) : ord(span[-1]) + 1] = kind
    folded = np.arange(len(kinds), dtype=np.uint32)
    for first, last in ("AZ", "ÀÞ", "ΑΩ", "АЯ"):
        folded[ord(first) : ord(last) + 1] += 32
    folded[kinds == _DIGIT] = ord("0")
    return folded << np.uint32(8) | kinds


_CHARACTERS = _character_table()
