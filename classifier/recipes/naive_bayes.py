"""`naive-bayes`: lemmas, TF-IDF, multinomial naive Bayes."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from classifier.custom.examples import Examples
from classifier.custom.interface import Options
from classifier.recipes.cleaning import Cleaning
from classifier.recipes.estimators import BagOfWords, naive_bayes
from classifier.recipes.vectors import TfIdf

CLEANING = Cleaning(stopwords=True, lemmas=True)
_LISTED = 10
Table = list[dict[str, str | int | float]]


@dataclass(frozen=True)
class NaiveBayes(BagOfWords):
    tables: dict[str, Table]


def fit(examples: Examples, options: Options) -> NaiveBayes:
    tfidf, counts = TfIdf.fit(CLEANING.switched(options.cleaning), examples.posts["text"])
    layer = naive_bayes(tfidf.weigh(counts), examples.targets, examples.head.multi)
    return NaiveBayes(
        examples.head, tfidf, layer, _word_tables(examples, tfidf.terms.names, counts)
    )


load = NaiveBayes.load


def _word_tables(examples: Examples, words: list[str], counts: csr_array) -> dict[str, Table]:
    """A word's ratio is its smoothed share of a class's words over that of the rest."""
    frequent: Table = []
    informative: Table = []
    for name, marks in zip(examples.head.classes, examples.targets.T, strict=True):
        inside, outside = marks @ counts, (1 - marks) @ counts
        ratios = (inside + 1) / (inside + 1).sum() / ((outside + 1) / (outside + 1).sum())
        frequent += [
            {"class": name, "word": words[i], "count": int(inside[i])}
            for i in np.argsort(-inside, kind="stable")[:_LISTED]
            if inside[i]
        ]
        informative += [
            {"class": name, "word": words[i], "ratio": round(float(ratios[i]), 1)}
            for i in np.argsort(-ratios, kind="stable")[:_LISTED]
            if inside[i]
        ]
    return {"most_frequent_words": frequent, "most_informative_words": informative}
