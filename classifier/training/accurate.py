"""Fits the blends of the accurate model, on the rows that the encoder did not learn from."""

import numpy as np
import polars as pl

from classifier.blend import Blend, logits_of
from classifier.domains import HEADS, SHARED_NAMES
from classifier.encoder import Encoder
from classifier.heads import Scores
from classifier.training.tuning import calibrate, with_cutoffs


def fit_blends(
    rows: pl.DataFrame, by_fast: Scores, encoder: Encoder, domain: str
) -> tuple[list[Blend], Scores]:
    """Give a watch's blends, and their probabilities for its tuning rows.

    `by_fast` holds the fast model's probabilities for `rows`, each from a fold that missed it.
    """
    tuning = (rows["held"] & (rows["tuning_weight"] > 0)).to_numpy()
    rows = rows.filter(tuning)
    read = encoder.logits(rows["text"])
    blends, blended = [], {}
    for head in HEADS[domain]:
        shared = SHARED_NAMES[domain].get(head.name, head.name)
        logits = [read[shared], logits_of(head, by_fast[head.name][tuning])]
        targets = head.targets(rows[head.name])
        known = ~np.isnan(targets[:, 0])
        targets, weights = targets[known], rows["tuning_weight"].to_numpy()[known]
        fitted = calibrate(head, [part[known] for part in logits], targets, weights).tolist()
        factors, bias = (fitted[0], fitted[1]), fitted[2:]
        blended[head.name] = Blend(head, factors, bias)(*logits)
        tuned = with_cutoffs(head, blended[head.name][known], targets, weights)
        blends.append(Blend(tuned, factors, bias))
    return blends, blended
