"""The columns that users' models give, beside or in place of the built-in model's."""

from collections.abc import Sequence

import polars as pl

from classifier.custom.folder import Named
from classifier.custom.interface import with_metadata
from classifier.custom.labels import BUILT_IN_TASKS

EXTRA = pl.Struct({"task": pl.String, "label": pl.String, "score": pl.Float32, "model": pl.String})


def extra_tasks(models: Sequence[Named]) -> dict[str, bool]:
    heads = (model.predictor.head for model in models)
    return {head.name: head.multi for head in heads if head.name not in BUILT_IN_TASKS}


def labels_of(task: str, multi: bool) -> pl.Expr:
    """One task's label, or list of labels, out of the column `extras`."""
    extra = pl.element().struct
    labels = pl.col("extras").list.eval(extra["label"].filter(extra["task"] == task))
    return (labels if multi else labels.list.first()).alias(task)


def columns(models: Sequence[Named], posts: pl.DataFrame) -> list[pl.Series]:
    """A column for each built-in label that a model replaces, and `extras` for other tasks."""
    if not models:
        return []
    posts = with_metadata(posts)
    replaced, extras = [], []
    for model in models:
        head, scores = model.predictor.head, model.predictor.predict(posts)
        chosen = head.choose(scores)
        if head.name in BUILT_IN_TASKS:
            labels = head.labels(chosen)
            replaced.append(labels == "true" if head.name == "urgent" else labels)
            if head.name == "sentiment":
                replaced.append(pl.Series("confidence", scores[chosen], pl.Float32))
            continue
        rows, classes = chosen.nonzero()
        found = {
            "row": rows,
            "label": pl.Series(head.classes).gather(classes),
            "score": scores[chosen],
        }
        extras.append(
            pl.DataFrame(found).with_columns(task=pl.lit(head.name), model=pl.lit(model.name))
        )
    if not extras:
        return replaced
    extra = pl.struct(field.name for field in EXTRA.fields).cast(EXTRA)
    by_row = pl.concat(extras).group_by("row").agg(extras=extra)
    every_row = pl.int_range(posts.height, eager=True).to_frame("row")
    lists = every_row.join(by_row, "row", how="left", maintain_order="left")["extras"]
    return [*replaced, lists.fill_null([])]
