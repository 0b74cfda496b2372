"""Scores on the terminal."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from classifier.evaluation import page
from classifier.evaluation.comparison import Result
from classifier.evaluation.scores import Evaluation
from trackside import output


def evaluation(scored: Evaluation, title: str) -> None:
    overall = [(page.NAMES[name], estimate) for name, estimate in scored.overall.items()]
    output.table(("measure", "score (95% interval)"), overall, title)
    classes = [(name, s.precision, s.recall, s.f1, s.posts) for name, s in scored.classes.items()]
    output.table(("class", "precision", "recall", "F1", "posts"), classes)
    matrix = scored.confusion
    output.table(
        ("class" if scored.multi_label else "true \\ predicted", *matrix.columns),
        [(name, *counts) for name, counts in zip(matrix.rows, matrix.counts, strict=True)],
        "Confusion matrix",
    )


def ranking(results: Sequence[Result], title: str) -> None:
    rows = [
        (
            result.recipe,
            result.evaluation.overall["macro_f1"],
            result.evaluation.overall["accuracy"],
            f"{result.training_seconds:.1f} s",
            round(result.posts_per_second),
            result.ran_without,
        )
        for result in results
    ]
    columns = ("recipe", "macro-F1", "accuracy", "training", "posts a second", "ran without")
    output.table(columns, rows, title)


def write(folder: Path | None, name: str, **content: Any) -> None:
    if folder:
        print("Wrote {} and {}.".format(*page.write(folder, name, **content)), file=sys.stderr)
    else:
        print("--out DIR writes these results as JSON and as a page.", file=sys.stderr)
