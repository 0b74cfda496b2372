"""`two-level`: an SVM's verdict on each topic, then a forest over text, topic and metadata."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.sparse import csr_array

from classifier.custom.examples import Examples
from classifier.custom.interface import Options
from classifier.heads import Floats, Head
from classifier.recipes import metadata
from classifier.recipes.cleaning import Cleaning
from classifier.recipes.estimators import Layer, svm
from classifier.recipes.forest import Forest
from classifier.recipes.stored import Stored
from classifier.recipes.topics import NO_TOPIC, Topics
from classifier.recipes.vectors import Posts, Terms, TfIdf

CLEANING = Cleaning(stopwords=True)
_FOLDS = 5
_MARKS = (r"\S+", "!", r"\?", r"#\w", r"@\w", "https?://", "[A-Z]")


@dataclass(frozen=True)
class Record:
    """How the earlier posts of each author, or with each media id, were labelled."""

    names: Terms
    tallies: Floats

    @classmethod
    def fit(cls, names: Posts, targets: Floats) -> Self:
        terms = Terms.fit(names)
        return cls(terms, terms.counts(names).T @ targets)

    def __call__(self, names: Posts) -> Floats:
        """Each class's share; all are zero for a stranger."""
        tallies = self.names.counts(names) @ self.tallies
        return np.asarray(tallies / (1 + tallies.sum(axis=1, keepdims=True)))


@dataclass(frozen=True)
class FirstLevel:
    svm: Layer
    votes: Floats
    """The SVM's labels counted by topic, with a last row of zeros for posts that have none."""
    authors: Record
    media: Record

    @classmethod
    def fit(
        cls, examples: Examples, matrix: csr_array, topics: NDArray[np.intp], count: int
    ) -> Self:
        posts, targets = examples.posts, examples.targets
        layer = svm(matrix, targets)
        votes = np.zeros((count + 1, targets.shape[1]), np.float32)
        np.add.at(votes, (topics, layer(matrix).argmax(axis=1)), 1)
        votes[NO_TOPIC] = 0
        by_author = Record.fit(metadata.authors(posts), targets)
        return cls(layer, votes, by_author, Record.fit(metadata.media_ids(posts), targets))

    def __call__(self, posts: pl.DataFrame, matrix: csr_array, topics: NDArray[np.intp]) -> Floats:
        margins, votes = self.svm(matrix), self.votes[topics]
        votes[np.arange(len(votes)), margins.argmax(axis=1)] += 1
        time = pl.col("posted_at").dt
        plain = posts.select(
            *(pl.col("text").str.count_matches(mark).alias(mark) for mark in _MARKS),
            hour=time.hour().fill_null(-1),
            day=time.weekday().fill_null(-1),
        )
        columns = [
            margins,
            votes / votes.sum(axis=1, keepdims=True),
            self.authors(metadata.authors(posts)),
            self.media(metadata.media_ids(posts)),
            plain.cast(pl.Float32).to_numpy(),
        ]
        return np.hstack(columns, dtype=np.float32)


@dataclass(frozen=True)
class TwoLevel(Stored):
    head: Head
    tfidf: TfIdf
    topics: Topics
    first: FirstLevel
    forest: Forest

    def predict(self, posts: pl.DataFrame) -> Floats:
        counts = self.tfidf.counts(posts["text"])
        return self.forest(self.first(posts, self.tfidf.weigh(counts), self.topics.of(counts)))


def fit(examples: Examples, options: Options) -> TwoLevel:
    tfidf, counts = TfIdf.fit(CLEANING.switched(options.cleaning), examples.posts["text"])
    matrix, clusters = tfidf.weigh(counts), Topics.fit(counts)
    topics = clusters.of(counts)
    whole = FirstLevel.fit(examples, matrix, topics, len(clusters))
    inputs = whole(examples.posts, matrix, topics)
    # The forest must see verdicts on posts that the first level has not learnt by heart.
    for fold in examples.folds(_FOLDS):
        if not fold.all():
            rest = FirstLevel.fit(
                examples.where(~fold), matrix[~fold], topics[~fold], len(clusters)
            )
            inputs[fold] = rest(examples.posts.filter(fold), matrix[fold], topics[fold])
    return TwoLevel(examples.head, tfidf, clusters, whole, Forest.fit(inputs, examples.targets))


load = TwoLevel.load
