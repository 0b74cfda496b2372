"""Words as sparse vectors."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import polars as pl
from scipy.sparse import csr_array, diags_array

from classifier.errors import ModelError
from classifier.heads import Floats
from classifier.recipes.cleaning import Cleaning

Posts = Sequence[Sequence[str]]
_SMALL_SET = 500


@dataclass(frozen=True)
class Terms:
    """A column for each known term."""

    names: list[str]

    @classmethod
    def fit(cls, posts: Iterable[Iterable[str]], least: int = 1, most: int | None = None) -> Self:
        """Take the commonest terms that are in at least `least` posts."""
        uses = Counter(term for terms in posts for term in dict.fromkeys(terms))
        return cls([term for term, count in uses.most_common(most) if count >= least])

    @cached_property
    def columns(self) -> dict[str, int]:
        return {name: column for column, name in enumerate(self.names)}

    def counts(self, posts: Posts) -> csr_array:
        known = self.columns
        rows = [[known[term] for term in terms if term in known] for terms in posts]
        starts = np.cumsum([0, *map(len, rows)], dtype=np.int32)
        columns = np.array([column for row in rows for column in row], np.int32)
        ones = np.ones(len(columns), np.float32)
        matrix = csr_array((ones, columns, starts), (len(rows), len(self.names)))
        matrix.sum_duplicates()
        return matrix


@dataclass(frozen=True)
class TfIdf:
    """As scikit-learn's with sublinear counts: smoothed IDF, and rows of length one."""

    cleaning: Cleaning
    terms: Terms
    idf: Floats

    @classmethod
    def fit(
        cls, cleaning: Cleaning, texts: pl.Series, most: int | None = None
    ) -> tuple[Self, csr_array]:
        """Also give the texts' counts of terms, for `weigh`."""
        posts = cleaning.words(texts)
        terms = Terms.fit(posts, 1 if len(posts) < _SMALL_SET else 2, most)
        if not terms.names:
            raise ModelError("Cleaning left no words to learn from. Check --text-column.")
        counts = terms.counts(posts)
        idf = 1 + np.log((1 + len(posts)) / (1 + (counts > 0).sum(axis=0)))
        return cls(cleaning, terms, idf.astype(np.float32)), counts

    def counts(self, texts: pl.Series) -> csr_array:
        return self.terms.counts(self.cleaning.words(texts))

    def weigh(self, counts: csr_array) -> csr_array:
        matrix = counts.copy()
        matrix.data = (1 + np.log(matrix.data)) * self.idf[matrix.indices]
        lengths = np.sqrt(matrix.power(2).sum(axis=1))
        return csr_array(diags_array(1 / np.maximum(lengths, 1e-9)) @ matrix)

    def __call__(self, texts: pl.Series) -> csr_array:
        return self.weigh(self.counts(texts))
