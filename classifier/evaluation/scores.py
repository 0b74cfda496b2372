"""Accuracy, precision, recall and F1, with bootstrap intervals."""

import msgspec
import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.sparse import csr_array

from classifier.custom.examples import MAX_CLASSES, Examples
from classifier.errors import ModelError
from classifier.heads import Head

RESAMPLES = 1000
Numbers = NDArray[np.float64]


class Estimate(msgspec.Struct, frozen=True):
    """A figure and its 95% interval."""

    value: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.value:.3f} ({self.low:.3f}-{self.high:.3f})"


class ClassScores(msgspec.Struct, frozen=True):
    precision: Estimate
    recall: Estimate
    f1: Estimate
    posts: int


class Confusion(msgspec.Struct, frozen=True):
    """With one label a post, rows are the true classes and columns the predicted.

    With several, each class has a row of its four outcomes.
    """

    rows: tuple[str, ...]
    columns: tuple[str, ...]
    counts: list[list[int]]


class Evaluation(msgspec.Struct, frozen=True):
    task: str
    posts: int
    multi_label: bool
    overall: dict[str, Estimate]
    classes: dict[str, ClassScores]
    confusion: Confusion


def evaluate(truth: Examples, predicted: pl.Series) -> Evaluation:
    """Copies of a post are resampled together, as they are not independent evidence."""
    multi = truth.head.multi
    guessed = predicted.explode(empty_as_null=False) if multi else predicted
    labels = truth.posts["label"]
    named = labels.explode(empty_as_null=False) if multi else labels
    head = Head("", tuple(pl.concat([named, guessed]).unique().sort()), multi)
    if len(head.classes) > MAX_CLASSES:
        raise ModelError(f"{truth.head.name} has over {MAX_CLASSES} labels. Check --target.")
    true, said = head.targets(labels), head.targets(predicted)
    hit = true * said
    union = (true + said - hit).sum(axis=1)
    overlap = np.where(union > 0, hit.sum(axis=1) / np.maximum(union, 1), 1)
    whole = np.column_stack([overlap == 1, overlap, np.ones(len(true))])
    sums = _resample(np.hstack([hit, true, said, whole]), truth.copies)
    hits, trues, saids = np.split(sums[:, :-3], 3, axis=1)
    right, overlaps, posts = sums[:, -3:].T

    precision, recall = _ratio(hits, saids), _ratio(hits, trues)
    f1 = _ratio(2 * hits, trues + saids)
    overall = {
        "accuracy": right / posts,
        "macro_f1": _ratio(f1.sum(axis=1), (trues + saids > 0).sum(axis=1)),
        "weighted_f1": _ratio((f1 * trues).sum(axis=1), trues.sum(axis=1)),
        "macro_recall": _ratio(recall.sum(axis=1), (trues > 0).sum(axis=1)),
    }
    if multi:
        overall["micro_f1"] = _ratio(2 * hits.sum(axis=1), (trues + saids).sum(axis=1))
        overall["jaccard"] = overlaps / posts
    classes = {
        name: ClassScores(
            _estimate(precision[:, i]),
            _estimate(recall[:, i]),
            _estimate(f1[:, i]),
            int(trues[0, i]),
        )
        for i, name in enumerate(head.classes)
    }
    if multi:
        outcomes = (hit, true - hit, said - hit, (1 - true) * (1 - said))
        columns: tuple[str, ...] = ("found", "missed", "false", "rightly absent")
        counts = np.column_stack([outcome.sum(axis=0) for outcome in outcomes])
    else:
        columns, counts = head.classes, true.T @ said
    return Evaluation(
        truth.head.name,
        len(true),
        multi,
        {name: _estimate(samples) for name, samples in overall.items()},
        classes,
        Confusion(head.classes, columns, counts.astype(int).tolist()),
    )


def _resample(rows: Numbers, units: NDArray[np.intp]) -> Numbers:
    """The column sums, and under them those of each resample of the units."""
    count = units.max() + 1
    members = csr_array((np.ones(len(units)), (units, np.arange(len(units)))))
    # Units that add the same are drawn as one kind, so large files cost little more than small.
    kinds, sizes = np.unique(members @ rows, axis=0, return_counts=True)
    draws = np.random.default_rng(0).multinomial(count, sizes / count, RESAMPLES)
    return np.asarray(np.vstack([sizes, draws]) @ kinds)


def _ratio(top: Numbers, bottom: Numbers) -> Numbers:
    return top / np.maximum(bottom, 1)


def _estimate(samples: Numbers) -> Estimate:
    low, high = np.percentile(samples[1:], [2.5, 97.5])
    return Estimate(*(round(float(x), 4) for x in (samples[0], low, high)))
