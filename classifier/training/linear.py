"""Trains a `LinearModel` for any heads, with scikit-learn."""

from collections.abc import Sequence

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.sparse import csr_array, hstack
from sklearn.svm import LinearSVC

from classifier.errors import ModelError
from classifier.heads import Floats, Head, Scores
from classifier.linear import LinearModel
from classifier.training.design import Design, Lexicon, design
from classifier.training.tuning import calibrate, with_cutoffs

FOLDS = 5


def fit_linear(
    rows: pl.DataFrame,
    heads: Sequence[Head],
    *,
    strengths: tuple[float, float] = (0.15, 0.15),
    min_texts: int = 2,
    lexicon: Lexicon | None = None,
) -> tuple[LinearModel, Scores]:
    """Give a calibrated model, and each row's probabilities from a fold that did not see it.

    `rows` has `text` and a column for each head, null where unknown. It may have `weight`, for
    learning, and `tuning_weight`, for calibration and cutoffs. `strengths` are the SVM's C for
    heads of one label a post, and of several.
    """
    texts = design(rows["text"], min_texts, lexicon)
    if not texts.words:
        raise ModelError("The texts hold no words to learn from. Check the text column.")
    ones = pl.ones(len(rows), eager=True)
    weights = rows.get_column("weight", default=ones).to_numpy()
    tuning = rows.get_column("tuning_weight", default=ones).to_numpy()
    folds = np.random.default_rng(0).permutation(len(rows)) % FOLDS
    tuned, columns, biases, unseen = [], [], [], {}
    for head in heads:
        targets, strength = head.targets(rows[head.name]), strengths[head.multi]
        known = ~np.isnan(targets[:, 0])
        logits = np.zeros_like(targets)
        for fold in range(FOLDS):
            slopes, bias = _fit(texts, targets, weights * (known & (folds != fold)), strength)
            logits[folds == fold] = texts.counts[folds == fold] @ slopes + bias
        fitted = calibrate(head, [logits[known]], targets[known], tuning[known])
        factor, shift = fitted[0], fitted[1:]
        unseen[head.name] = head.probabilities(logits * factor + shift)
        tuned.append(with_cutoffs(head, unseen[head.name][known], targets[known], tuning[known]))
        slopes, bias = _fit(texts, targets, weights * known, strength)
        columns.append(slopes * factor)
        biases.append(bias * factor + shift)
    table = np.column_stack([*columns, texts.emphasis**2])
    scales = (np.abs(table).max(axis=0, initial=1e-9) / 127).astype(np.float32)
    quantised = np.round(table / scales).astype(np.int8)
    bias = np.concatenate(biases).astype(np.float32)
    return LinearModel(tuple(tuned), texts.words, texts.buckets, quantised, scales, bias), unseen


def _fit(texts: Design, targets: Floats, weights: Floats, strength: float) -> tuple[Floats, Floats]:
    """Fit each class against the rest, on the rows that have weight. Slopes apply to counts."""
    learnt = weights > 0
    counts, width = texts.counts[learnt], len(texts.buckets)
    matrix = csr_array(hstack([counts, counts @ texts.meanings]), dtype=np.float64)
    slopes = np.zeros((width, targets.shape[1]), np.float32)
    bias = np.zeros(targets.shape[1], np.float32)
    for index, marks in enumerate(targets[learnt].T > 0.5):
        if marks.all() or not marks.any():
            bias[index] = 2 if marks.any() else -2
            continue
        scale = np.ones(matrix.shape[1])
        scale[:width] = texts.emphasis * _relevance(counts, marks)
        scaled = (matrix.data * scale[matrix.indices], matrix.indices, matrix.indptr)
        rarity = np.where(marks, (1 / marks.mean() - 1) ** 0.4, 1)
        svm = LinearSVC(C=strength, dual=True, tol=0.2, random_state=0)
        svm.fit(csr_array(scaled, matrix.shape), marks, sample_weight=weights[learnt] * rarity)
        found = svm.coef_[0] * scale
        slopes[:, index] = found[:width] + texts.meanings @ found[width:]
        bias[index] = svm.intercept_[0]
    return slopes, bias


def _relevance(counts: csr_array, marks: NDArray[np.bool_]) -> NDArray[np.float64]:
    """Naive Bayes' log ratio, which frees the features that tell a class from the rest."""
    inside, outside = (
        np.bincount(counts[rows].indices, minlength=counts.shape[1]) + 0.5
        for rows in (marks, ~marks)
    )
    return np.asarray(0.3 + np.abs(np.log(inside / inside.sum() * outside.sum() / outside)))
