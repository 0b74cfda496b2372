"""What a model predicts, and how its scores become labels."""

from collections.abc import Sequence
from typing import Protocol

import msgspec
import numpy as np
import polars as pl
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Scores = dict[str, Floats]
"""For each head's name, an array with a row a text and a column a class."""


class Head(msgspec.Struct, frozen=True):
    """One thing to predict: exactly one of `classes`, or any number of them if `multi`.

    `cutoffs` moves decisions without spoiling the probabilities. A multi-label head gives each
    class that reaches its cutoff; another gives the class that is furthest above its own, by ratio.
    """

    name: str
    classes: tuple[str, ...]
    multi: bool = False
    cutoffs: tuple[float, ...] | None = None

    def probabilities(self, logits: Floats) -> Floats:
        if self.multi:
            return (0.5 + 0.5 * np.tanh(logits / 2)).astype(np.float32)
        odds = np.exp(logits - logits.max(axis=1, keepdims=True))
        return np.asarray(odds / odds.sum(axis=1, keepdims=True), np.float32)

    def choose(self, probabilities: Floats) -> NDArray[np.bool_]:
        """Mark the chosen classes of each row."""
        ratios = probabilities / np.asarray(self.cutoffs or 0.5, np.float32)
        if self.multi:
            return ratios >= 1
        return np.asarray(np.eye(len(self.classes), dtype=np.bool_)[ratios.argmax(axis=1)])

    def labels(self, chosen: NDArray[np.bool_]) -> pl.Series:
        """Name the chosen classes: a string a row, or a list of them if `multi`."""
        names = pl.Series(self.name, self.classes, pl.String)
        if not self.multi:
            return names.gather(chosen.argmax(axis=1))
        if len(chosen) == 0:
            return names.implode().clear()
        counts = chosen.sum(axis=1)
        spans = pl.DataFrame({"start": counts.cumsum() - counts, "count": counts})
        every = pl.lit(names.gather(chosen.nonzero()[1])).implode()
        return spans.select(every.list.slice("start", "count").alias(self.name)).to_series()

    def targets(self, labels: pl.Series) -> Floats:
        """The inverse of `labels`, as ones and zeros. A null label gives a row of NaN.

        An array column already holds a probability for each class, such as a teacher's.
        """
        if labels.dtype == pl.Array:
            return labels.to_numpy().astype(np.float32)
        marks = [labels.list.contains(c) if self.multi else labels == c for c in self.classes]
        return np.column_stack([mark.cast(pl.Float32).to_numpy() for mark in marks])


class Model(Protocol):
    """Scores texts. A text's scores never depend on the rest of its batch."""

    @property
    def heads(self) -> tuple[Head, ...]: ...

    def predict(self, texts: pl.Series) -> Scores:
        """Give the probabilities of every head."""


def by_head(heads: Sequence[Head], columns: Floats) -> Scores:
    """Split an array that holds the heads' classes side by side."""
    ends = np.cumsum([len(head.classes) for head in heads])
    parts = np.split(columns, ends[:-1], axis=1)
    return {head.name: part for head, part in zip(heads, parts, strict=True)}


def to_probabilities(heads: Sequence[Head], logits: Scores) -> Scores:
    return {head.name: head.probabilities(logits[head.name]) for head in heads}
