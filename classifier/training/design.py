"""Turns training texts into the matrix that the linear model learns from."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy.sparse import csr_array, diags_array
from scipy.sparse.linalg import norm

from classifier import features
from classifier.heads import Floats
from classifier.linear import length
from classifier.tokens import Ints, tokenise

KNOWN_WORDS = 30_000
WORD_EMPHASIS = 1.7
"""Words and pairs are few beside n-grams, and would be drowned by them."""
MEANING_EMPHASIS = 0.3
"""The usual length of a text's summed vectors, where its other features come to one.

The encoder that made them has seen the training labels, so cross-validation would favour more.
"""


@dataclass(frozen=True)
class Lexicon:
    """A vector for each of some words, which lets a word share what is learnt of its like."""

    words: list[str]
    vectors: Floats


@dataclass(frozen=True)
class Design:
    """Texts as rows of `counts`, each over its length, with a column for each bucket.

    `meanings` has a lexicon's vector in the row of each word's bucket, and zeros elsewhere.
    """

    counts: csr_array
    buckets: Ints
    emphasis: Floats
    meanings: csr_array
    words: list[str]


def design(texts: pl.Series, min_texts: int, lexicon: Lexicon | None) -> Design:
    """Keep the features that are in at least `min_texts` texts, and the lexicon's words."""
    tokens = tokenise(texts)
    words, places = tokens.distinct()
    spelling, pairs = features.spelling(words), features.pairs(tokens)
    height, middle, width = len(texts), len(words.hashes), 1 << features.BUCKET_BITS
    spelt = features.count(spelling.owners, spelling.buckets, (middle, width))
    counts = features.count(tokens.rows, places, (height, middle)) @ spelt
    counts += features.count(pairs.owners, pairs.buckets, (height, width))
    counts.sum_duplicates()

    seen = np.bincount(counts.indices, minlength=width)
    emphasis = np.sqrt(1 + np.log(height / np.maximum(seen, 1))).astype(np.float32)
    whole = np.concatenate([features.bucket(words.hashes), pairs.buckets])
    emphasis[whole] *= WORD_EMPHASIS
    lexicon = lexicon or Lexicon([], np.zeros((0, 0), np.float32))
    listed = features.bucket(tokenise(pl.Series(lexicon.words, dtype=pl.String)).hashes)
    buckets = np.union1d(np.flatnonzero(seen >= min_texts), listed)
    counts, emphasis = counts[:, buckets], emphasis[buckets]
    counts = csr_array(diags_array(1 / length(counts @ emphasis**2)) @ counts)

    rows = np.searchsorted(buckets, listed)
    lookup = features.count(np.arange(len(rows)), rows, (len(rows), len(buckets))).T
    rarity = 1 / (1 + 7 * seen[listed] / height)
    meanings = csr_array(lookup @ csr_array(lexicon.vectors * rarity[:, None]))
    meanings *= MEANING_EMPHASIS / (norm(counts @ meanings) / np.sqrt(height) or 1)
    common = words.take(np.argsort(-np.bincount(places), kind="stable")).words()
    known = list(dict.fromkeys(common + lexicon.words))[:KNOWN_WORDS]
    return Design(counts, buckets, emphasis, meanings, known)
