import numpy as np
import pytest

from classifier.heads import Head
from classifier.training.tuning import calibrate, with_cutoffs

ROWS = 5000
EQUALLY = np.ones(ROWS, np.float32)


def drawn(head, logits):
    """Labels whose true chances are those of the logits."""
    random, chances = np.random.default_rng(1), head.probabilities(logits).astype(float)
    if head.multi:
        return (random.random(chances.shape) < chances).astype(np.float32)
    return random.multinomial(1, chances / chances.sum(axis=1, keepdims=True)).astype(np.float32)


@pytest.mark.parametrize("multi", [False, True])
def test_calibration_cools_an_overconfident_model_and_ignores_a_useless_one(multi):
    head = Head("any", ("a", "b", "c"), multi)
    true, noise = np.random.default_rng(0).normal(size=(2, ROWS, 3)).astype(np.float32)
    fitted = calibrate(head, [true * 4, noise], drawn(head, true), EQUALLY)
    assert fitted[:2] == pytest.approx([0.25, 0], abs=0.05)


def test_cutoffs_give_a_rare_class_its_share():
    head = Head("any", ("common", "rare"))
    logits = np.random.default_rng(0).normal((3, 0), size=(ROWS, 2)).astype(np.float32)
    chances = head.probabilities(logits)
    tuned = with_cutoffs(head, chances, drawn(head, logits), EQUALLY)
    assert tuned.choose(chances)[:, 1].sum() > 2 * head.choose(chances)[:, 1].sum()
