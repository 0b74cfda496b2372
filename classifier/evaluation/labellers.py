"""Scores one of the labels that a `Labeller` gives, as the pipeline would give it."""

from dataclasses import dataclass
from pathlib import Path

import polars as pl

from classifier.custom import added, folder
from classifier.custom.examples import Examples
from classifier.custom.labels import FIXED_CLASSES
from classifier.errors import ModelError
from classifier.evaluation.scores import Evaluation, evaluate
from classifier.heads import Head
from classifier.labeller import Labeller

_BATCH = 5000


@dataclass(frozen=True)
class Task:
    head: Head
    column: str
    renames: dict[str, str]


def choose_task(
    labeller: Labeller, model: str | None, column: str | None, name: str | None
) -> Task:
    """The task that `name` or else `column` names; failing both, that of the trained `model`."""
    theirs = [named.predictor.head for named in labeller.added]
    urgent = Head("urgent", FIXED_CLASSES["urgent"])
    heads = {head.name.lower(): head for head in (*labeller.model.heads, urgent, *theirs)}
    wanted = (name or column or "").strip().lower()
    if model and (Path(model).expanduser() / folder.MANIFEST).is_file():
        own = folder.read_manifest(Path(model).expanduser())
        if wanted == own.task.lower() or (
            not name and (wanted not in heads or column == own.column)
        ):
            return Task(heads[own.task.lower()], column or own.column, own.renames)
    if head := heads.get(wanted or "sentiment"):
        return Task(head, column or head.name, {})
    raise ModelError(
        f"The model gives no label called {name or column!r}. "
        f"Say with --name which of these the column holds: {', '.join(heads)}."
    )


def score(labeller: Labeller, truth: Examples) -> Evaluation:
    task, multi = truth.head.name, truth.head.multi
    if task in labeller.tasks:
        predicted = added.labels_of(task, multi)
    else:
        predicted = pl.col(task) if multi else pl.col(task).cast(pl.String)
    batches = (labeller.label(posts).select(predicted) for posts in truth.posts.iter_slices(_BATCH))
    return evaluate(truth, pl.concat(batches).to_series())
