"""Calibrates scores and sets cutoffs, on rows that the model did not learn from."""

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray
from scipy.optimize import minimize

from classifier.heads import Floats, Head


def calibrate(head: Head, logits: list[Floats], targets: Floats, weights: Floats) -> Floats:
    """Find a factor for each model's logits and then a bias for each class, by likelihood."""
    stacked = np.stack(logits, axis=-1).astype(np.float64)
    models = len(logits)

    def loss(parameters: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        factors, bias = parameters[:models], parameters[models:]
        blend = stacked @ factors + bias
        if head.multi:
            totals = np.logaddexp(0, blend)
        else:
            totals = np.logaddexp.reduce(blend, axis=1, keepdims=True)
        errors = (np.exp(blend - totals) - targets) * weights[:, None]
        # A pull towards the common bias and factors of one steadies classes with few rows.
        spread = np.concatenate([0.1 * (factors - 1), bias - bias.mean()])
        value = weights @ (totals.sum(1) - (blend * targets).sum(1))
        pull = spread @ np.concatenate([factors - 1, bias - bias.mean()])
        slope = np.concatenate([np.einsum("rc,rcm->m", errors, stacked), errors.sum(0)])
        return value + pull, slope + 2 * spread

    start = np.concatenate([np.ones(models), np.zeros(len(head.classes))])
    # On few rows, chance could otherwise turn a model's answers upside down.
    bounds = [(0.02, None)] * models + [(None, None)] * len(head.classes)
    return np.asarray(minimize(loss, start, jac=True, bounds=bounds).x, np.float32)


def with_cutoffs(head: Head, probabilities: Floats, targets: Floats, weights: Floats) -> Head:
    """Set the cutoffs for F1: micro if multi-label, macro otherwise.

    One number is tuned, not one a class, as rare classes have too few rows to tune their own.
    """
    if head.multi:
        options = [np.full(len(head.classes), level) for level in np.arange(0.25, 0.51, 0.025)]
    else:
        shares = np.average(targets, axis=0, weights=weights) + 1e-3
        options = [shares**power for power in np.arange(0, 0.81, 0.1)]
    heads = [replace(head, cutoffs=tuple(option.round(4).tolist())) for option in options]

    def f1(head: Head) -> float:
        chosen = head.choose(probabilities)
        hits, sizes = weights @ (chosen * targets), weights @ (chosen + targets) + 1e-9
        return float(2 * hits.sum() / sizes.sum() if head.multi else np.mean(2 * hits / sizes))

    return max(heads, key=f1)
