"""Trains a `LinearModel` for any heads, with scikit-learn."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy.sparse import csr_array, diags_array
from sklearn.svm import LinearSVC

from classifier import features
from classifier.features import Ints
from classifier.heads import Floats, Head, Scores
from classifier.linear import LinearModel, length
from classifier.training.tuning import calibrate, with_cutoffs

FOLDS = 4
KNOWN_WORDS = 30_000


@dataclass(frozen=True)
class Design:
    """Texts as a TF-IDF matrix, with a column for each bucket that several texts share."""

    matrix: csr_array
    buckets: Ints
    idf: Floats
    words: list[str]


def design(texts: pl.Series, min_texts: int = 2) -> Design:
    tokens = features.tokenise(texts)
    words = tokens.words.unique(maintain_order=True)
    codes = tokens.words.cast(pl.Enum(words)).to_physical().to_numpy()
    hashes, parts = features.spell(words)
    pairs = features.pairs(hashes[codes], tokens.rows)
    width = 1 << features.BUCKET_BITS
    spelling = features.count(parts.owners, parts.buckets, (len(words), width))
    counts = features.count(tokens.rows, codes, (len(texts), len(words))) @ spelling
    counts += features.count(pairs.owners, pairs.buckets, (len(texts), width))
    counts.sum_duplicates()
    seen = np.bincount(counts.indices, minlength=width)
    buckets = np.flatnonzero(seen >= min_texts)
    idf = (1 + np.log(len(texts) / seen[buckets])).astype(np.float32)
    counts = counts[:, buckets]
    matrix = diags_array(1 / length(counts @ idf**2)) @ counts @ diags_array(idf)
    common = np.argsort(-np.bincount(codes), kind="stable")[:KNOWN_WORDS]
    return Design(csr_array(matrix), buckets, idf, words.gather(common).to_list())


def fit_linear(
    rows: pl.DataFrame, heads: Sequence[Head], *, strength: float = 0.5, min_texts: int = 2
) -> tuple[LinearModel, Scores]:
    """Give a calibrated model, and each row's probabilities from a fold that did not see it.

    `rows` has `text` and a column for each head, null where unknown. It may have `weight`, for
    learning, and `tuning_weight`, for calibration and cutoffs.
    """
    texts = design(rows["text"], min_texts)
    ones = pl.ones(len(rows), eager=True)
    weights = rows.get_column("weight", default=ones).to_numpy()
    tuning = rows.get_column("tuning_weight", default=ones).to_numpy()
    tuned, columns, biases, unseen = [], [], [], {}
    for head in heads:
        targets = head.targets(rows[head.name])
        known = ~np.isnan(targets[:, 0])
        folds = np.random.default_rng(0).permutation(len(rows)) % FOLDS
        logits = np.zeros_like(targets)
        for fold in range(FOLDS):
            learn = known & (folds != fold)
            slopes, bias = _fit(texts.matrix[learn], targets[learn], weights[learn], strength)
            logits[folds == fold] = texts.matrix[folds == fold] @ slopes + bias
        factor, *shift = calibrate(head, [logits[known]], targets[known], tuning[known])
        unseen[head.name] = head.probabilities(logits * factor + shift)
        tuned.append(with_cutoffs(head, unseen[head.name][known], targets[known], tuning[known]))
        slopes, bias = _fit(texts.matrix[known], targets[known], weights[known], strength)
        columns.append(slopes * factor * texts.idf[:, None])
        biases.append(bias * factor + shift)
    table = np.column_stack([*columns, texts.idf**2])
    scales = (np.abs(table).max(axis=0, initial=1e-9) / 127).astype(np.float32)
    quantised = np.round(table / scales).astype(np.int8)
    bias = np.concatenate(biases).astype(np.float32)
    return LinearModel(tuple(tuned), texts.words, texts.buckets, quantised, scales, bias), unseen


def _fit(
    matrix: csr_array, targets: Floats, weights: Floats, strength: float
) -> tuple[Floats, Floats]:
    """Fit each class against the rest."""
    slopes = np.zeros((matrix.shape[1], targets.shape[1]), np.float32)
    bias = np.zeros(targets.shape[1], np.float32)
    for index, marks in enumerate(targets.T > 0.5):
        if marks.all() or not marks.any():
            bias[index] = 2 if marks.any() else -2
            continue
        svm = LinearSVC(C=strength, dual=True, tol=0.1, random_state=0)
        svm.fit(matrix, marks, sample_weight=weights)
        slopes[:, index], bias[index] = svm.coef_[0], svm.intercept_[0]
    return slopes, bias
