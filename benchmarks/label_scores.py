"""Scores the built-in models through `trackside classify`: the tables of docs/model-card.md."""

import argparse
import io
import subprocess
import sys
from pathlib import Path

import numpy as np
import polars as pl

from classifier.training.corpus import WRITTEN

RESAMPLES = 1000
FEWEST_POSTS = 15


def counts(truth, said):
    """Per post and class: hits, true labels and given labels. Both are lists of sets."""
    classes = sorted(set().union(*truth, *said))
    true, given = (
        np.array([[c in row for c in classes] for row in rows]) for rows in (truth, said)
    )
    return np.stack([true & given, true, given], axis=1).astype(np.float32)


def f1(hits, true, given):
    return 2 * hits / np.maximum(true + given, 1)


MEASURES = {
    "macro-F1": lambda hits, true, given: f1(hits, true, given).mean(),
    "micro-F1": lambda hits, true, given: f1(hits.sum(), true.sum(), given.sum()),
    "weighted F1": lambda hits, true, given: np.average(f1(hits, true, given), weights=true),
    "macro-recall": lambda hits, true, given: (hits / np.maximum(true, 1)).mean(),
    "recall": lambda hits, true, given: hits.sum() / max(true.sum(), 1),
    "precision": lambda hits, true, given: hits.sum() / max(given.sum(), 1),
}

# Set, watch, the file's column, our column, measure.
ROWS = [
    ("railway", "railway", "sentiment", "sentiment", "macro-F1"),
    ("railway", "railway", "sentiment", "sentiment", "calibration error"),
    ("railway", "railway", "intent", "intent", "macro-F1"),
    ("railway", "railway", "topics", "topics", "micro-F1"),
    ("railway", "railway", "urgent", "urgent", "recall"),
    ("railway", "railway", "urgent", "urgent", "share flagged"),
    ("railway", "railway", "trains", "trains", "micro-F1"),
    ("civic", "services", "sentiment", "sentiment", "macro-F1"),
    ("civic", "services", "topics", "topics", "micro-F1"),
    ("civic", "services", "urgent", "urgent", "recall"),
    ("civic", "services", "urgent", "urgent", "share flagged"),
    ("swahili", "services", "topics", "topics", "micro-F1"),
    ("swahili", "services", "stance", "sentiment", "macro-F1"),
    ("swahili", "general", "sentiment", "sentiment", "weighted F1"),
    ("tweeteval", "general", "sentiment", "sentiment", "macro-recall"),
    ("hinglish", "general", "sentiment", "sentiment", "weighted F1"),
    ("arabic", "general", "sentiment", "sentiment", "macro-F1"),
    ("written Swahili", "services", "sentiment", "sentiment", "macro-F1"),
    ("written Swahili", "services", "intent", "intent", "macro-F1"),
    ("written Swahili", "services", "topics", "topics", "micro-F1"),
    ("written Swahili", "services", "urgent", "urgent", "recall"),
]


def classify(path, watch, model):
    command = [Path(sys.executable).with_name("trackside"), "classify", path]
    command += ["--watch", watch, "--model", model]
    lines = subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout
    return pl.read_ndjson(io.BytesIO(lines), infer_schema_length=None)


def as_sets(column):
    if column.name == "urgent":
        return [{"urgent"} if value in ("1", True) else set() for value in column]
    return [set(v.split() if isinstance(v, str) else v or ()) for v in column.to_list()]


def calibration_error(right, confidence):
    """The gap between confidence and accuracy, averaged over ten bins of confidence."""
    bins = np.minimum(confidence * 10, 9).astype(int)
    return np.abs(np.bincount(bins, right - confidence)).sum() / len(right)


def score(truth, labels, ours, measure):
    """Give the figure with its 95% bootstrap interval."""
    table = counts(as_sets(truth), as_sets(labels[ours]))
    confidence = labels["confidence"].to_numpy()

    def figure(rows):
        if measure == "calibration error":
            return calibration_error(table[rows, 0].sum(axis=1), confidence[rows])
        if measure == "share flagged":
            return table[rows, 2].mean()
        return MEASURES[measure](*table[rows].sum(axis=0))

    draws = np.random.default_rng(0).integers(len(table), size=(RESAMPLES, len(table)))
    low, high = np.percentile([figure(rows) for rows in draws], [2.5, 97.5])
    return f"{figure(slice(None)):.3f} ({low:.2f}-{high:.2f})"


def print_row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of labelled sets")
    parser.add_argument("--models", nargs="+", default=["accurate", "fast"])
    options = parser.parse_args()

    runs = {}
    print_row("set (posts)", "watch", "label", "measure", *options.models)
    print_row(*["---"] * (4 + len(options.models)))
    for name, watch, column, ours, measure in ROWS:
        path = options.data / name / "test.csv"
        if name == "written Swahili":
            path = WRITTEN / "heldout" / "services-swahili.csv"
        if (name, watch) not in runs:
            labels = [classify(path, watch, model) for model in options.models]
            runs[name, watch] = pl.read_csv(path, infer_schema=False), labels
        truth, labels = runs[name, watch]
        scores = [score(truth[column], each, ours, measure) for each in labels]
        print_row(f"{name} ({len(truth):,})", watch, ours, measure, *scores)

    print()
    print_row("railway posts in", "posts", "label", "measure", *options.models)
    print_row(*["---"] * (4 + len(options.models)))
    truth, labels = runs["railway", "railway"]
    for language, posts in labels[0]["lang"].value_counts(sort=True).iter_rows():
        if posts < FEWEST_POSTS:
            break
        rows = labels[0]["lang"].eq_missing(language)
        for column, measure in (("sentiment", "weighted F1"), ("topics", "micro-F1")):
            mine = truth[column].filter(rows)
            scores = [score(mine, each.filter(rows), column, measure) for each in labels]
            print_row(language, posts, column, measure, *scores)


if __name__ == "__main__":
    main()
