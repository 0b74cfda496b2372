import numpy as np
import polars as pl
import pytest
from sklearn import metrics

from classifier.custom.examples import Examples
from classifier.evaluation.scores import evaluate
from classifier.heads import Head


def truth(labels, texts=None):
    texts = texts or [f"post {number}" for number in range(len(labels))]
    return Examples.of(pl.DataFrame({"text": texts}), pl.Series("kind", labels))


def test_scores_equal_scikit_learns():
    random = np.random.default_rng(0)
    true, said = random.choice(list("abc"), 200), random.choice(list("abd"), 200)
    scored = evaluate(truth(true), pl.Series(said))
    for average in ("macro", "weighted"):
        expected = metrics.f1_score(true, said, average=average)
        assert scored.overall[f"{average}_f1"].value == pytest.approx(expected, abs=1e-4)
    ours = [
        [s.precision.value, s.recall.value, s.f1.value, s.posts] for s in scored.classes.values()
    ]
    theirs = metrics.precision_recall_fscore_support(true, said, zero_division=0)
    np.testing.assert_allclose(ours, np.transpose(theirs), atol=1e-4)
    assert scored.confusion.counts == metrics.confusion_matrix(true, said).tolist()


def test_scores_of_several_labels_equal_scikit_learns():
    head = Head("kind", ("a", "b", "c"), multi=True)
    true, said = np.random.default_rng(0).random((2, 200, 3)) < 0.4
    overall = evaluate(truth(head.labels(true)), head.labels(said)).overall
    expected = {
        "accuracy": metrics.accuracy_score(true, said),
        "micro_f1": metrics.f1_score(true, said, average="micro"),
        "macro_recall": metrics.recall_score(true, said, average="macro"),
        "jaccard": metrics.jaccard_score(true, said, average="samples", zero_division=1),
    }
    assert {name: overall[name].value for name in expected} == pytest.approx(expected, abs=1e-4)


def test_intervals_match_the_binomial_and_copies_do_not_narrow_them():
    true, said = ["a"] * 400, ["a", "b"] * 200
    texts = [f"post {number}" for number in range(400)]
    for copies in (1, 10):
        scored = evaluate(truth(true * copies, texts * copies), pl.Series(said * copies))
        accuracy = scored.overall["accuracy"]
        assert (accuracy.low, accuracy.high) == pytest.approx((0.451, 0.549), abs=0.006)
