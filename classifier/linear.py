"""A linear model over `features`, stored as plain arrays."""

import hashlib
import zipfile
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

import msgspec
import numpy as np
import polars as pl
from numpy.typing import NDArray

from classifier import features
from classifier.errors import ModelError
from classifier.features import Features, count
from classifier.heads import Floats, Head, Scores, by_head, to_probabilities
from classifier.tokens import Hashes, Ints, tokenise

FORMAT = 1
SLOT_BITS = 19
CHUNK = 1024
"""Texts scored at once: few enough for their arrays to stay in the processor's cache."""


class _Header(msgspec.Struct):
    format: int
    heads: tuple[Head, ...]
    words: list[str]


@dataclass(frozen=True, eq=False)
class LinearModel:
    """A text's logits are the sum of its features' weights over its length, plus a bias.

    The squared length is a sum over features too, so it rides along as the last column of
    `weights`. That makes each word's share of everything one row, worked out once for `words`.
    """

    heads: tuple[Head, ...]
    words: list[str]
    buckets: Ints
    weights: NDArray[np.int8]
    scales: Floats
    bias: Floats

    def predict(self, texts: pl.Series) -> Scores:
        return to_probabilities(self.heads, self.logits(texts))

    def logits(self, texts: pl.Series) -> Scores:
        starts = range(0, max(len(texts), 1), CHUNK)
        sums = np.concatenate([self._sums(texts.slice(start, CHUNK)) for start in starts])
        return by_head(self.heads, sums[:, :-1] / length(sums[:, -1:]) + self.bias)

    @cached_property
    def digest(self) -> str:
        content = msgspec.json.encode(self.heads) + self.weights.tobytes() + self.bias.tobytes()
        return hashlib.sha256(content).hexdigest()

    def save(self, path: Path) -> None:
        header = msgspec.json.encode(_Header(FORMAT, self.heads, self.words))
        # Gaps between buckets, and weights by class, compress far better than the plain layout.
        np.savez_compressed(
            path,
            header=np.frombuffer(header, np.uint8),
            gaps=np.diff(self.buckets, prepend=0).astype(np.uint32),
            weights=np.ascontiguousarray(self.weights.T),
            scales=self.scales,
            bias=self.bias,
        )

    @classmethod
    def load(cls, path: Path) -> Self:
        try:
            with path.open("rb") as file, np.load(file, allow_pickle=False) as stored:
                header = msgspec.json.decode(stored["header"].tobytes(), type=_Header)
                buckets = stored["gaps"].cumsum(dtype=np.int64)
                arrays = stored["weights"].T, stored["scales"], stored["bias"]
        except (OSError, EOFError, ValueError, KeyError, zipfile.BadZipFile) as error:
            raise ModelError(f"{path} is missing or damaged. Install or train it again.") from error
        if header.format != FORMAT:
            raise ModelError(f"{path} was made by a newer Trackside. Upgrade to use it.")
        return cls(header.heads, header.words, buckets, *arrays)

    def _sums(self, texts: pl.Series) -> Floats:
        tokens = tokenise(texts)
        slots, known_hashes, known_sums = self._known
        places = slots[features.bucket(tokens.hashes, SLOT_BITS)]
        known = known_hashes[places] == tokens.hashes
        new = tokens.take(np.flatnonzero(~known))
        words, new_places = new.distinct()
        new_sums = self._add(features.spelling(words), len(words.hashes))

        height = len(texts)
        sums = self._add(features.pairs(tokens), height)
        sums += count(tokens.rows[known], places[known], (height, len(known_sums))) @ known_sums
        sums += count(new.rows, new_places, (height, len(new_sums))) @ new_sums
        return sums

    def _add(self, found: Features, height: int) -> Floats:
        columns, table = self._table
        return np.asarray(found.counts(height, columns, len(table)) @ table)

    @cached_property
    def _table(self) -> tuple[NDArray[np.int32], Floats]:
        table = np.zeros((len(self.buckets) + 1, len(self.scales)), np.float32)
        np.multiply(self.weights, self.scales, out=table[1:])
        return features.column_table(self.buckets), table

    @cached_property
    def _known(self) -> tuple[NDArray[np.int32], Hashes, Floats]:
        """A word that loses its slot to another is simply spelt out like an unknown one."""
        words = tokenise(pl.Series(self.words))
        slots = np.zeros(1 << SLOT_BITS, np.int32)
        taken, first = np.unique(features.bucket(words.hashes, SLOT_BITS), return_index=True)
        slots[taken] = first
        return slots, words.hashes, self._add(features.spelling(words), len(words.hashes))


def length(squared: Floats) -> Floats:
    """The floor keeps a text of one or two words from being blown up to full strength."""
    return np.asarray(np.sqrt(squared + np.float32(100)))
