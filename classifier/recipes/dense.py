"""`dense`: TF-IDF reduced by SVD, with one-hot tags, into a small network with dropout."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy.sparse import csr_array
from sklearn.utils.extmath import randomized_svd

from classifier.custom.examples import Examples
from classifier.custom.interface import Options
from classifier.heads import Floats, Head
from classifier.recipes import metadata, perceptron
from classifier.recipes.cleaning import Cleaning
from classifier.recipes.estimators import Layer
from classifier.recipes.stored import Stored
from classifier.recipes.vectors import Terms, TfIdf

CLEANING = Cleaning(stopwords=True)
_TERMS = 20_000
_COMPONENTS = 200
_TAGS = 1000
_EPOCHS = 10


@dataclass(frozen=True)
class Inputs:
    tfidf: TfIdf
    components: Floats
    tags: Terms

    def __call__(self, matrix: csr_array, posts: pl.DataFrame) -> Floats:
        present = self.tags.counts(metadata.tags(posts)).toarray() > 0
        return np.hstack([matrix @ self.components, present], dtype=np.float32)


@dataclass(frozen=True)
class Dense(Stored):
    head: Head
    inputs: Inputs
    layers: list[Layer]

    def predict(self, posts: pl.DataFrame) -> Floats:
        inputs = self.inputs(self.inputs.tfidf(posts["text"]), posts)
        return self.head.probabilities(perceptron.forward(self.layers, inputs))


def fit(examples: Examples, options: Options) -> Dense:
    posts = examples.posts
    tfidf, counts = TfIdf.fit(CLEANING.switched(options.cleaning), posts["text"], most=_TERMS)
    matrix = tfidf.weigh(counts)
    *_, components = randomized_svd(
        matrix, min(_COMPONENTS, *matrix.shape), n_iter=3, random_state=0
    )
    tags = Terms.fit(metadata.tags(posts), least=2, most=_TAGS)
    inputs = Inputs(tfidf, np.ascontiguousarray(components.T), tags)
    epochs = options.epochs or _EPOCHS
    layers = perceptron.train(inputs(matrix, posts), examples, (64, 32), 0.5, epochs)
    return Dense(examples.head, inputs, layers)


load = Dense.load
