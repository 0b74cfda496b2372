"""Trains recipes and scores each on posts that it did not see."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import msgspec
import polars as pl

from classifier.custom.catalogue import Recipe
from classifier.custom.examples import Examples, copy_keys
from classifier.custom.interface import Options, Predictor
from classifier.errors import ModelError
from classifier.evaluation.scores import Evaluation, evaluate

_FEWEST_TO_SCORE = 5
Split = tuple[Examples, Examples]
"""Posts to learn from, and posts to be scored on."""


class Result(msgspec.Struct, frozen=True):
    """Times are CPU time, and `training_seconds` is for one split."""

    recipe: str
    evaluation: Evaluation
    training_seconds: float
    posts_per_second: float
    ran_without: list[str]


def cross_validation(examples: Examples, folds: int) -> list[Split]:
    splits = [(examples.where(~fold), examples.where(fold)) for fold in examples.folds(folds)]
    if len(splits) < 2:
        raise ModelError("The posts are all in one group. Choose another --group, or give --test.")
    if not all(learn.varied for learn, _ in splits):
        raise ModelError("A fold would have one class to learn from. Add posts, or give --test.")
    return splits


def seventy_thirty(examples: Examples) -> Split | None:
    """None where there are too few posts for a score to mean anything."""
    held = examples.hold_out(0.3)
    learn, test = examples.where(~held), examples.where(held)
    return (learn, test) if learn.varied and len(test) >= _FEWEST_TO_SCORE else None


def without_copies_of(test: Examples, examples: Examples) -> Examples:
    copied = copy_keys(examples.posts["text"]).is_in(copy_keys(test.posts["text"]).implode())
    if copied.all():
        raise ModelError(
            "Every training post is also in the test file. Give other posts to --test."
        )
    return examples.where(~copied.to_numpy())


def predict_labels(model: Predictor, examples: Examples) -> pl.Series:
    return model.head.labels(model.head.choose(model.predict(examples.posts)))


@dataclass(frozen=True)
class Trial:
    """One recipe on one split."""

    model: Predictor
    test: Examples
    predicted: pl.Series
    training_seconds: float
    labelling_seconds: float
    ran_without: list[str]

    @classmethod
    def of(cls, recipe: Recipe, learn: Examples, test: Examples, options: Options) -> Self:
        recipe.preload()
        start = time.process_time()
        model = recipe.fit(learn, options)
        trained = time.process_time()
        predicted = predict_labels(model, test)
        seconds = trained - start, time.process_time() - trained
        return cls(model, test, predicted, *seconds, recipe.lacks(learn))


def summarise(recipe: Recipe, trials: Sequence[Trial]) -> Result:
    """Score the predictions of all the trials together."""
    tested = Examples(trials[0].test.head, pl.concat(trial.test.posts for trial in trials))
    return Result(
        recipe.name,
        evaluate(tested, pl.concat(trial.predicted for trial in trials)),
        round(sum(trial.training_seconds for trial in trials) / len(trials), 2),
        round(len(tested) / max(sum(trial.labelling_seconds for trial in trials), 1e-6)),
        trials[0].ran_without,
    )


def run(recipe: Recipe, splits: Sequence[Split], options: Options) -> Result:
    return summarise(recipe, [Trial.of(recipe, *split, options) for split in splits])


def ranked(results: Sequence[Result]) -> list[Result]:
    return sorted(results, key=lambda result: -result.evaluation.overall["macro_f1"].value)
