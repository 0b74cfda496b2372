"""The `linear` recipe: the kind of model that `fast` is."""

from __future__ import annotations

from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

import polars as pl
from msgspec.structs import replace as rename

from classifier.custom.interface import Options
from classifier.heads import Floats, Head
from classifier.linear import LinearModel

if TYPE_CHECKING:
    from classifier.custom.examples import Examples

FILE = "linear.npz"
_TRUSTED_POSTS = 200


@dataclass(frozen=True)
class Linear:
    model: LinearModel

    @property
    def head(self) -> Head:
        return self.model.heads[0]

    def predict(self, posts: pl.DataFrame) -> Floats:
        return self.model.predict(posts["text"])[self.head.name]

    def save(self, folder: Path) -> None:
        self.model.save(folder / FILE)


def fit(examples: Examples, options: Options) -> Linear:
    return fit_with_unseen(examples)[0]


def fit_with_unseen(examples: Examples) -> tuple[Linear, Floats]:
    """Also give each post's probabilities from a fold that did not see it."""
    from classifier.custom.cutoffs import tune_each
    from classifier.training.linear import fit_linear

    # On a few posts the folds say more about chance than about the model, and can even invert it;
    # and a word that only one post has is most of what there is to learn.
    trust = min(1.0, len(examples) / _TRUSTED_POSTS)
    model, unseen = fit_linear(
        examples.posts.with_columns(tuning_weight=trust**2),
        [rename(examples.head, name="label")],
        min_texts=1 if trust < 1 else 2,
    )
    head = tune_each(model.heads[0], unseen["label"], examples.targets)
    head = rename(head, name=examples.head.name)
    return Linear(replace(model, heads=(head,))), unseen["label"]


def load(folder: Path) -> Linear:
    return Linear(LinearModel.load(folder / FILE))
