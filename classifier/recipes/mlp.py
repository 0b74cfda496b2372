"""`mlp`: TF-IDF into layers of 512 and 256, with dropout 0.7."""

from dataclasses import dataclass

import polars as pl

from classifier.custom.examples import Examples
from classifier.custom.interface import Options
from classifier.heads import Floats, Head
from classifier.recipes import perceptron
from classifier.recipes.cleaning import Cleaning
from classifier.recipes.estimators import Layer
from classifier.recipes.stored import Stored
from classifier.recipes.vectors import TfIdf

CLEANING = Cleaning(contractions=True, emoji=True, stopwords=True, stems=True)
_TERMS = 4000
_EPOCHS = 10


@dataclass(frozen=True)
class Mlp(Stored):
    head: Head
    tfidf: TfIdf
    layers: list[Layer]

    def predict(self, posts: pl.DataFrame) -> Floats:
        return self.head.probabilities(perceptron.forward(self.layers, self.tfidf(posts["text"])))


def fit(examples: Examples, options: Options) -> Mlp:
    cleaning = CLEANING.switched(options.cleaning)
    tfidf, counts = TfIdf.fit(cleaning, examples.posts["text"], most=_TERMS)
    epochs = options.epochs or _EPOCHS
    layers = perceptron.train(tfidf.weigh(counts), examples, (512, 256), 0.7, epochs)
    return Mlp(examples.head, tfidf, layers)


load = Mlp.load
