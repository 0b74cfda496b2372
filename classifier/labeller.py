"""Turns a model's scores and the entities of a batch into the label columns."""

from collections.abc import Mapping
from dataclasses import dataclass

import polars as pl

from classifier.custom import added
from classifier.custom.folder import Named
from classifier.entities import Entities
from classifier.heads import Model


@dataclass(frozen=True)
class Labeller:
    """Labels batches of posts. `name` changes whenever the weights do."""

    name: str
    model: Model
    entities: Entities
    added: tuple[Named, ...] = ()

    @property
    def tasks(self) -> Mapping[str, bool]:
        """The tasks in the column `extras`, and whether a post can have several labels of each."""
        return added.extra_tasks(self.added)

    def label(self, posts: pl.DataFrame) -> pl.DataFrame:
        """Give one row of labels for each row of `posts`, which needs only a `text` column."""
        texts = posts["text"].cast(pl.String).fill_null("")
        return (
            label_columns(self.model, texts)
            .with_columns(added.columns(self.added, posts))
            .hstack(self.entities.extract(texts))
            .with_columns(pl.repeat(self.name, len(texts), dtype=pl.String).alias("model"))
        )


def label_columns(model: Model, texts: pl.Series) -> pl.DataFrame:
    """Give a column for each head, with `confidence`, the chance that the sentiment is right."""
    scores = model.predict(texts)
    columns = {}
    for head in model.heads:
        chosen = head.choose(scores[head.name])
        if head.name == "urgent":
            columns["urgent"] = pl.Series(chosen[:, 0])
        else:
            columns[head.name] = head.labels(chosen)
        if head.name == "sentiment":
            columns["confidence"] = pl.Series(scores[head.name][chosen])
    if "topics" not in columns:
        columns["topics"] = pl.repeat([], len(texts), dtype=pl.List(pl.String), eager=True)
    return pl.DataFrame(columns)
