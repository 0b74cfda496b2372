"""`vote`: the majority of `chi2`, `two-level`, `dense` and `bilstm`."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from classifier.custom.examples import Examples
from classifier.custom.interface import Options
from classifier.heads import Floats, Head
from classifier.recipes import bilstm, chi2, dense, two_level
from classifier.recipes.bilstm import BiLstm
from classifier.recipes.dense import Dense
from classifier.recipes.estimators import BagOfWords
from classifier.recipes.stored import Stored
from classifier.recipes.two_level import TwoLevel

_WEIGHTS_IN_A_TIE = np.array([0.5, 0.5, 1, 1])


@dataclass(frozen=True)
class Vote(Stored):
    head: Head
    members: tuple[BagOfWords, TwoLevel, Dense, BiLstm]

    def predict(self, posts: pl.DataFrame) -> Floats:
        return tally(np.stack([member.predict(posts) for member in self.members], axis=-1))


def tally(probabilities: Floats) -> Floats:
    """Each class's share of the votes, given arrays of posts by classes by members.

    The weights settle a tie, and the mean probability settles one that they leave.
    """
    votes = np.eye(probabilities.shape[1])[probabilities.argmax(axis=1)].transpose(0, 2, 1)
    counts = votes.sum(axis=2) + votes @ _WEIGHTS_IN_A_TIE / 100 + probabilities.mean(axis=2) / 1000
    return np.asarray(counts / counts.sum(axis=1, keepdims=True), np.float32)


def fit(examples: Examples, options: Options) -> Vote:
    # First, as its word vectors are what is likeliest to be wrongly named.
    recurrent = bilstm.fit(examples, options)
    others = (
        chi2.fit(examples, options),
        two_level.fit(examples, options),
        dense.fit(examples, options),
    )
    return Vote(examples.head, (*others, recurrent))


load = Vote.load
