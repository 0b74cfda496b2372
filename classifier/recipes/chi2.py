"""`chi2`: unigram TF-IDF, chi-squared selection, then the better of naive Bayes and an SVM."""

from itertools import product

import numpy as np
from scipy.sparse import csr_array
from sklearn.feature_selection import chi2
from sklearn.metrics import f1_score

from classifier.custom.examples import Examples
from classifier.custom.interface import Options
from classifier.heads import Floats
from classifier.recipes.cleaning import Cleaning
from classifier.recipes.estimators import BagOfWords, Layer, naive_bayes, svm
from classifier.recipes.vectors import TfIdf

CLEANING = Cleaning(stopwords=True)
_KEPT_SHARES = (0.5, 0.25, 0.1)
_FOLDS = 3


def fit(examples: Examples, options: Options) -> BagOfWords:
    head, targets = examples.head, examples.targets
    tfidf, counts = TfIdf.fit(CLEANING.switched(options.cleaning), examples.posts["text"])
    matrix, folds = tfidf.weigh(counts), list(examples.folds(_FOLDS))

    def validation_f1(choice: tuple[bool, float]) -> float:
        logits = np.zeros_like(targets)
        for fold in folds:
            logits[fold] = _fit(matrix[~fold], targets[~fold], head.multi, *choice)(matrix[fold])
        chosen = head.choose(head.probabilities(logits))
        return float(f1_score(targets, chosen, average="macro", zero_division=0))

    choices = list(product((False, True), _KEPT_SHARES))
    best = max(choices, key=validation_f1) if len(folds) > 1 else choices[0]
    return BagOfWords(head, tfidf, _fit(matrix, targets, head.multi, *best))


load = BagOfWords.load


def _fit(matrix: csr_array, targets: Floats, multi: bool, use_svm: bool, share: float) -> Layer:
    scores = sum(np.nan_to_num(chi2(matrix, marks)[0]) for marks in targets.T)
    kept = np.sort(np.argsort(-scores, kind="stable")[: max(int(share * matrix.shape[1]), 100)])
    selected = matrix[:, kept]
    layer = svm(selected, targets) if use_svm else naive_bayes(selected, targets, multi)
    weights = np.zeros((matrix.shape[1], targets.shape[1]), np.float32)
    weights[kept] = layer.weights
    return Layer(weights, layer.bias)
