"""Features of the linear model: words, their character n-grams, and pairs of neighbours.

Features are hashed by the arithmetic in this file and by no library's hash, so an upgrade cannot
change what stored weights mean. Any change here needs a new `linear.FORMAT`.
"""

from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.sparse import csr_array

from classifier.text import bounded

Ints = NDArray[np.int64]
Hashes = NDArray[np.uint64]

BUCKET_BITS = 22
NGRAM_SIZES = (2, 3, 4, 5)

_ODD = np.uint64(0x9E3779B97F4A7C15)
# Capitals start a new word, which opens up hashtags such as #WorstService.
_TOKEN = (
    r"https?://[!-~]+|@[A-Za-z0-9_]+|[A-Z]*[a-z]+|[A-Z]+|0+"
    r"|[\p{L}\p{M}--[A-Za-z\x{FE0F}]]+|[:;]-?[()D]|[#?!%\p{So}\p{Sc}]"
)
_FOLDED = dict.fromkeys("123456789०१२३४५६७८९", "0") | dict.fromkeys("'’‘`\u200c\u200d", "")


@dataclass(frozen=True)
class Tokens:
    """The words of a batch in reading order, and the row of the text that each comes from."""

    words: pl.Series
    rows: Ints


@dataclass(frozen=True)
class Features:
    """Feature buckets, and the text or word (in rising order) that each belongs to."""

    owners: Ints
    buckets: Ints

    def counts(self, height: int, columns: NDArray[np.int32], width: int) -> csr_array:
        """Count by owner the features that a model knows: those whose column is not zero."""
        found = columns[self.buckets]
        known = found.nonzero()[0]
        return count(self.owners[known], found[known], (height, width))


def count(rows: Ints, columns: NDArray[np.integer], shape: tuple[int, int]) -> csr_array:
    """Make a matrix that adds one for each row and column given. `rows` must not fall.

    Its entries keep their order, so a product with it sums a row alike in every batch.
    """
    starts = np.searchsorted(rows, np.arange(shape[0] + 1)).astype(np.int32)
    return csr_array((np.ones(len(rows), np.float32), columns.astype(np.int32), starts), shape)


def column_table(buckets: Ints) -> NDArray[np.int32]:
    """Number the given buckets from one, leaving zero for every other."""
    columns = np.zeros(1 << BUCKET_BITS, np.int32)
    columns[buckets] = np.arange(1, len(buckets) + 1)
    return columns


def tokenise(texts: pl.Series) -> Tokens:
    lists = bounded(texts).str.replace_many(_FOLDED).str.extract_all(_TOKEN)
    rows = np.repeat(np.arange(len(texts)), lists.list.len().to_numpy())
    words = lists.explode(empty_as_null=False).str.to_lowercase()
    # Handles and links say who and where, which would tie the model to one service.
    kept = ~(words.str.starts_with("@") | words.str.starts_with("http"))
    return Tokens(words.filter(kept), rows[kept.to_numpy()])


def spell(words: pl.Series) -> tuple[Hashes, Features]:
    """Hash each word, and list its features: its character n-grams and the word as a whole."""
    lengths = words.str.len_chars().to_numpy().astype(np.int64) + 2
    joined = (" " + words + " ").str.join().item()
    letters = np.frombuffer(joined.encode("utf-32-le"), np.uint32).astype(np.uint64)
    owners = np.repeat(np.arange(len(words)), lengths)
    ends = lengths.cumsum()
    left = ends[owners] - np.arange(len(letters))
    hashes = np.add.reduceat(_mix(letters << 32 | left.astype(np.uint64)), ends - lengths)

    grams, rolling = [], letters
    for size in NGRAM_SIZES:
        rolling = rolling * _ODD + np.roll(letters, 1 - size)
        grams.append(rolling)
    grams.append(hashes[owners])
    fits = np.column_stack([*(left >= size for size in NGRAM_SIZES), left == 1])
    kept = np.flatnonzero(fits)
    return hashes, Features(owners[kept // len(grams)], bucket(np.column_stack(grams).take(kept)))


def pairs(hashes: Hashes, rows: Ints) -> Features:
    """List each text's pairs of neighbouring words, given every token's hash and row."""
    together = rows[:-1] == rows[1:]
    return Features(rows[1:][together], bucket((hashes[:-1] * _ODD + hashes[1:])[together]))


def bucket(hashes: Hashes) -> Ints:
    return (_mix(hashes) >> (64 - BUCKET_BITS)).view(np.int64)


def _mix(values: Hashes) -> Hashes:
    values = values * _ODD
    return (values ^ values >> 32) * _ODD
