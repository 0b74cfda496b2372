"""A small network with dropout, which scikit-learn's lacks. It needs no PyTorch."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array

from classifier.custom.examples import Examples
from classifier.heads import Floats
from classifier.recipes.estimators import Layer

_BATCH = 128
_LEAST_STEPS = 100
_RATE = 2e-3


def forward(layers: Sequence[Layer], inputs: csr_array | Floats) -> Floats:
    # A dense product's rounding depends on the size of the batch; a sparse one's does not.
    values = layers[0](csr_array(inputs))
    for layer in layers[1:]:
        values = layer(csr_array(np.maximum(values, 0)))
    return values


def train(
    inputs: csr_array | Floats,
    examples: Examples,
    hidden: Sequence[int],
    dropout: float,
    epochs: int,
) -> list[Layer]:
    """ReLU layers, cross-entropy and Adam."""
    random, targets = np.random.default_rng(0), examples.targets
    layers = [
        Layer(
            random.standard_normal((a, b), np.float32) * np.float32(np.sqrt(2 / (a + b))),
            np.zeros(b, np.float32),
        )
        for a, b in pairwise([inputs.shape[1], *hidden, targets.shape[1]])
    ]
    optimisers = [(_Adam(layer.weights), _Adam(layer.bias)) for layer in layers]
    batches = -(-len(targets) // _BATCH)
    for _ in range(max(epochs, _LEAST_STEPS // batches)):
        for rows in np.array_split(random.permutation(len(targets)), batches):
            values = [inputs[rows]]
            for layer in layers[:-1]:
                active = np.maximum(layer(values[-1]), 0)
                kept = random.random(active.shape, np.float32) >= dropout
                values.append(active * kept / np.float32(1 - dropout))
            errors = (examples.head.probabilities(layers[-1](values[-1])) - targets[rows]) / len(
                rows
            )
            for depth in reversed(range(len(layers))):
                slopes = values[depth].T @ errors, errors.sum(axis=0)
                if depth:
                    errors = errors @ layers[depth].weights.T * (values[depth] > 0) / (1 - dropout)
                for optimiser, slope in zip(optimisers[depth], slopes, strict=True):
                    optimiser.step(slope)
    return layers


class _Adam:
    def __init__(self, values: Floats) -> None:
        self._values, self._steps = values, 0
        self._mean, self._square = np.zeros_like(values), np.zeros_like(values)

    def step(self, slope: Floats) -> None:
        self._steps += 1
        # The small constant keeps unused weights' averages from decaying into slow subnormals.
        slope += np.float32(1e-15)
        self._mean += 0.1 * (slope - self._mean)
        self._square += 0.001 * (slope * slope - self._square)
        rate = _RATE * (1 - 0.999**self._steps) ** 0.5 / (1 - 0.9**self._steps)
        self._values -= rate * self._mean / (np.sqrt(self._square) + 1e-8)
