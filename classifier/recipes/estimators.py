"""Naive Bayes and the linear SVM, fitted by scikit-learn and kept as weights."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy.sparse import csr_array
from sklearn.naive_bayes import MultinomialNB
from sklearn.svm import LinearSVC

from classifier.heads import Floats, Head
from classifier.recipes.stored import Stored
from classifier.recipes.vectors import TfIdf

_NEVER = -30.0
# Margins are not probabilities; this only spreads them over the range from 0 to 1.
_MARGIN_SCALE = 2.0


@dataclass(frozen=True)
class Layer:
    weights: Floats
    bias: Floats

    def __call__(self, inputs: csr_array | Floats) -> Floats:
        return np.asarray(inputs @ self.weights + self.bias, np.float32)


@dataclass(frozen=True)
class BagOfWords(Stored):
    head: Head
    tfidf: TfIdf
    layer: Layer

    def predict(self, posts: pl.DataFrame) -> Floats:
        return self.head.probabilities(self.layer(self.tfidf(posts["text"])))


def naive_bayes(matrix: csr_array, targets: Floats, multi: bool) -> Layer:
    layer = _constant(matrix, targets)
    if not multi:
        model = MultinomialNB().fit(matrix, targets.argmax(axis=1))
        layer.weights[:] = _NEVER
        layer.weights[:, model.classes_] = model.feature_log_prob_.T
        layer.bias[model.classes_] = model.class_log_prior_
        return layer
    for column in _varying(targets):
        model = MultinomialNB().fit(matrix, targets[:, column])
        layer.weights[:, column] = np.diff(model.feature_log_prob_, axis=0)[0]
        layer.bias[column] = np.diff(model.class_log_prior_)[0]
    return layer


def svm(matrix: csr_array, targets: Floats) -> Layer:
    """Each class against the rest."""
    layer = _constant(matrix, targets)
    for column in _varying(targets):
        model = LinearSVC(C=0.5, class_weight="balanced", dual=True, tol=0.01, random_state=0)
        model.fit(matrix, targets[:, column])
        layer.weights[:, column] = _MARGIN_SCALE * model.coef_[0]
        layer.bias[column] = _MARGIN_SCALE * model.intercept_[0]
    return layer


def _constant(matrix: csr_array, targets: Floats) -> Layer:
    """Right for the classes that every post has or none has, as happens in a fold."""
    bias = np.where(targets.all(axis=0), -_NEVER, _NEVER).astype(np.float32)
    return Layer(np.zeros((matrix.shape[1], targets.shape[1]), np.float32), bias)


def _varying(targets: Floats) -> list[int]:
    return np.flatnonzero(targets.any(axis=0) & ~targets.all(axis=0)).tolist()
