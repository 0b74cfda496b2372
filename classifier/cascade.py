"""The accurate model: the fast one first, and an encoder for the posts that it doubts."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import polars as pl
from numpy.typing import NDArray

from classifier.blend import Blend, logits_of
from classifier.heads import Head, Scores
from classifier.linear import LinearModel

if TYPE_CHECKING:
    from classifier.encoder import Encoder

SURE = {"sentiment": 0.85, "intent": 0.7, "topics": 0.75, "urgent": 0.995}
"""The chance of being right that the fast model needs on every label to settle a post alone."""


@dataclass(frozen=True)
class Cascade:
    """`shared` names the encoder's head for each head that it calls otherwise."""

    fast: LinearModel
    encoder: "Encoder"
    blends: tuple[Blend, ...]
    shared: dict[str, str]
    digest: str

    @property
    def heads(self) -> tuple[Head, ...]:
        return tuple(blend.head for blend in self.blends)

    def predict(self, texts: pl.Series) -> Scores:
        scores = self.fast.predict(texts)
        rows = doubtful(self.heads, scores)
        read = self.encoder.logits(texts.filter(rows))
        for blend in self.blends:
            name = blend.head.name
            first = logits_of(blend.head, scores[name][rows])
            scores[name][rows] = blend(read[self.shared.get(name, name)], first)
        return scores


def doubtful(heads: Sequence[Head], scores: Scores) -> NDArray[np.bool_]:
    """Mark the posts that the encoder must read. Any that may be urgent is among them."""
    doubts = []
    for head in heads:
        chances = scores[head.name]
        if head.name == "urgent":
            certainty = 1 - chances[:, 0]
        elif head.multi:
            certainty = np.maximum(chances, 1 - chances).min(axis=1)
        else:
            certainty = chances.max(axis=1)
        doubts.append(certainty < SURE[head.name])
    return np.asarray(np.any(doubts, axis=0))
