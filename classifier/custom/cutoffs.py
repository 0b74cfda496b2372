"""A cutoff for each class of a multi-label task."""

import numpy as np
from msgspec.structs import replace

from classifier.heads import Floats, Head

_ENOUGH_POSTS = 20


def tune_each(head: Head, probabilities: Floats, targets: Floats) -> Head:
    """Give every class that has enough posts the cutoff for its own best F1.

    For calibrated scores that is half of the best F1, which is steadier than the peak's position.
    """
    if not head.multi or head.cutoffs is None:
        return head
    order = np.argsort(-probabilities, axis=0)
    hits = np.take_along_axis(targets, order, axis=0).cumsum(axis=0)
    best = (2 * hits / (np.arange(1, len(hits) + 1)[:, None] + hits[-1])).max(axis=0)
    cutoffs = np.where(hits[-1] >= _ENOUGH_POSTS, np.maximum(best / 2, 0.1), head.cutoffs)
    return replace(head, cutoffs=tuple(cutoffs.round(4).tolist()))
