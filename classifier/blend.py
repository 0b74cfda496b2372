"""Joins the scores of an encoder and a linear model."""

import msgspec
import numpy as np

from classifier.heads import Floats, Head


class Blend(msgspec.Struct, frozen=True):
    """A head's calibrated logits: a factor on each model's logits, and a bias for each class."""

    head: Head
    factors: tuple[float, float]
    bias: list[float]

    def __call__(self, encoder_logits: Floats, linear_logits: Floats) -> Floats:
        logits = self.factors[0] * encoder_logits + self.factors[1] * linear_logits
        return self.head.probabilities(logits + np.array(self.bias, np.float32))


def logits_of(head: Head, probabilities: Floats) -> Floats:
    safe = np.clip(probabilities, 1e-6, 1 - 1e-6)
    return np.asarray(np.log(safe / (1 - safe) if head.multi else safe))
