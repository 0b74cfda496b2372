"""Features of the linear model: words, their character n-grams, and pairs of neighbours."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from classifier.tokens import ODD, Hashes, Ints, Tokens, mix

BUCKET_BITS = 22
NGRAM_SIZES = (2, 3, 4, 5)


@dataclass(frozen=True)
class Features:
    """Feature buckets, and the text or word (in rising order) that each belongs to."""

    owners: Ints
    buckets: Ints

    def counts(self, height: int, columns: NDArray[np.int32], width: int) -> csr_array:
        """Count by owner the features that a model knows: those whose column is not zero."""
        found = columns[self.buckets]
        known = np.flatnonzero(found > 0)
        return count(self.owners[known], found[known], (height, width))


def spelling(words: Tokens) -> Features:
    """List each word's features: its n-grams, with a space at either end, and itself."""
    lengths = words.ends - words.starts + 2
    owners = np.repeat(np.arange(len(lengths)), lengths)
    left = lengths.cumsum()[owners] - np.arange(len(owners))
    letters = words.letters[words.ends[owners] + 1 - left].astype(np.uint64)
    letters[(left == 1) | (left == lengths[owners])] = ord(" ")

    hashes, rolling = [], letters
    for size in NGRAM_SIZES:
        rolling = rolling * ODD + np.roll(letters, 1 - size)
        hashes.append(rolling)
    hashes.append(words.hashes[owners])
    kept = np.flatnonzero(np.column_stack([*(left >= size for size in NGRAM_SIZES), left == 1]))
    return Features(owners[kept // len(hashes)], bucket(np.column_stack(hashes).take(kept)))


def pairs(tokens: Tokens) -> Features:
    """List each text's pairs of neighbouring words."""
    together = tokens.rows[:-1] == tokens.rows[1:]
    hashes = tokens.hashes[:-1] * ODD + tokens.hashes[1:]
    return Features(tokens.rows[1:][together], bucket(hashes[together]))


def bucket(hashes: Hashes, bits: int = BUCKET_BITS) -> Ints:
    return (mix(hashes) * ODD >> (64 - bits)).view(np.int64)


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
