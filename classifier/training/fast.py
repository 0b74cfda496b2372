"""Trains the fast model of each built-in watch."""

import numpy as np
import polars as pl
from msgspec.structs import replace

from classifier.domains import HEADS, SHARED_NAMES
from classifier.heads import Floats, Head, Scores
from classifier.linear import LinearModel
from classifier.training.corpus import balanced
from classifier.training.design import Lexicon
from classifier.training.linear import fit_linear

LEARNT_FROM = {
    "railway": {"railway": 1.0, "written-railway": 0.7, "civic": 0.3, "written-services": 0.3},
    "services": {
        "civic": 1.0, "swahili": 1.0, "written-services": 0.7,
        "railway": 0.4, "written-railway": 0.3,
    },
    "general": {
        "tweeteval": 1.0, "hinglish": 1.0, "arabic": 1.0, "swahili": 4.0, "written-general": 3.0,
        "railway": 2.0, "civic": 2.0, "written-railway": 2.0, "written-services": 2.0,
    },
}  # fmt: skip
"""For each watch, the weight of a row from each source."""

TUNED_ON = {
    "railway": {"railway": 1.0},
    "services": {"civic": 1.0, "swahili": 0.5, "written-services": 0.4},
    "general": {"tweeteval": 1.0, "hinglish": 1.0, "swahili": 1.0, "railway": 1.0, "civic": 1.0},
}
"""The same for calibration and cutoffs, which should see posts like the watch's own."""

FLAGGED = 0.043
"""The share of railway posts to call urgent: about twice the share that are."""


def rows_of(corpus: pl.DataFrame, domain: str) -> pl.DataFrame:
    """Give a watch's rows under its own heads' names, with the weights that `fit_linear` reads."""
    source = pl.col("source")
    weight = source.replace_strict(LEARNT_FROM[domain], default=0.0)
    tuning = source.replace_strict(TUNED_ON[domain], default=0.0)
    if domain == "general":
        even = pl.when(source="tweeteval").then(balanced("tone")).otherwise(1.0)
        weight *= pl.when(source="swahili").then(balanced("tone") ** 0.7).otherwise(even)
        tuning *= even
    # Rows held out of a training split are the encoder's loss alone: folds keep them unseen here.
    dev = pl.col("held") & (source != "civic") & ~source.str.starts_with("written")
    return (
        corpus.filter(source.is_in(list(LEARNT_FROM[domain])))
        .with_columns(weight=weight * ~dev, tuning_weight=tuning)
        .rename({shared: own for own, shared in SHARED_NAMES[domain].items()})
    )


def fit_fast(rows: pl.DataFrame, domain: str, lexicon: Lexicon) -> tuple[LinearModel, Scores]:
    strengths, min_texts = ((0.14, 0.08), 5) if domain == "general" else ((0.5, 0.15), 3)
    return fit_linear(
        rows, HEADS[domain], strengths=strengths, min_texts=min_texts, lexicon=lexicon
    )


def urgent_cutoff(railway_probabilities: Floats) -> float:
    """The watches share one cutoff, as a missed emergency costs the same in each."""
    return round(float(np.quantile(railway_probabilities, 1 - FLAGGED)), 4)


def urgent_at(head: Head, cutoff: float) -> Head:
    return replace(head, cutoffs=(cutoff,)) if head.name == "urgent" else head
