"""Gives a number to each word that a finder asks about, so that finders work on arrays."""

import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray

from classifier.entities.words import (
    BETWEEN_POSTS,
    Mask,
    Positions,
    Words,
    hash_each,
    join,
    rows_of,
    split,
)

DATA = Path(__file__).parent / "data"
_MARKER = 1
_SLOT_BITS = 17


@cache
def word_lists() -> Mapping[str, list[str]]:
    """The packaged lists of everyday words, by name."""
    lists = tomllib.loads((DATA / "words.toml").read_text("utf-8"))
    return {name: words.split() for name, words in lists.items()}


@dataclass(frozen=True)
class Table:
    """A number for some words of the vocabulary, and 0 for the rest."""

    cells: NDArray[np.int32]

    def __getitem__(self, numbers: Positions) -> NDArray[np.int32]:
        return self.cells.take(numbers, mode="clip")

    def holds(self, numbers: Positions) -> Mask:
        return self[numbers].astype(bool)


class Vocabulary:
    """Add every word before cutting the first batch. Other words get the number 0."""

    def __init__(self) -> None:
        self._numbers = {BETWEEN_POSTS: _MARKER}

    def add(self, words: Iterable[str]) -> list[int]:
        return [self._numbers.setdefault(word, len(self._numbers) + 1) for word in words]

    def table(self, values: Mapping[str, int]) -> Table:
        numbers = self.add(values)
        # The spare last cell answers for every word that is added later.
        cells = np.zeros(len(self._numbers) + 2, np.int32)
        cells[numbers] = list(values.values())
        return Table(cells)

    def group(self, words: Iterable[str]) -> Table:
        return self.table(dict.fromkeys(words, 1))

    def cut(self, texts: pl.Series) -> Words:
        joined = join(texts)
        starts, ends, hashes = split(joined)
        known, their_numbers, slots = self._index
        at = slots[(hashes >> (64 - _SLOT_BITS)).view(np.intp)].astype(np.intp)
        behind = np.flatnonzero(known[at] < hashes)
        while len(behind):
            at[behind] += 1
            behind = behind[known[at[behind]] < hashes[behind]]
        numbers = their_numbers[at] * (known[at] == hashes)
        raw = np.frombuffer(joined, np.uint8)
        return Words(len(texts), numbers, rows_of(numbers == _MARKER), starts, ends, raw)

    @cached_property
    def _index(self) -> tuple[NDArray[np.uint64], Positions, NDArray[np.int32]]:
        """The sorted hashes, their words' numbers, and where each value of the top bits starts."""
        hashes = hash_each(list(self._numbers))
        order = hashes.argsort()
        known = np.append(hashes[order], np.uint64(2**64 - 1))
        slots = known.searchsorted(np.arange(2**_SLOT_BITS, dtype=np.uint64) << (64 - _SLOT_BITS))
        return known, np.append(order + 1, 0), slots.astype(np.int32)
