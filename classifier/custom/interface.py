"""What every recipe is given, and what it gives back."""

from dataclasses import dataclass, field
from importlib.util import find_spec
from pathlib import Path
from typing import Protocol

import polars as pl

from classifier.errors import ModelError
from classifier.heads import Floats, Head

METADATA = pl.Schema(
    {
        "author": pl.String(),
        "author_id": pl.String(),
        "posted_at": pl.Datetime("us", "UTC"),
        "media": pl.String(),
    }
)


class Predictor(Protocol):
    """Scores posts for one task."""

    @property
    def head(self) -> Head: ...

    def predict(self, posts: pl.DataFrame) -> Floats:
        """Give a row of class probabilities for each row of `with_metadata(posts)`."""


class Trained(Predictor, Protocol):
    def save(self, folder: Path) -> None: ...


@dataclass(frozen=True)
class Options:
    """A recipe takes those that concern it."""

    cleaning: dict[str, bool] = field(default_factory=dict)
    vectors: tuple[str, ...] = ()
    base: str | None = None
    epochs: int | None = None


def with_metadata(posts: pl.DataFrame) -> pl.DataFrame:
    """The posts with no null text, and with null in each metadata column that they lack."""
    absent = [
        pl.lit(None, kind).alias(name) for name, kind in METADATA.items() if name not in posts
    ]
    return posts.with_columns(pl.col("text").cast(pl.String).fill_null(""), *absent)


def need_neural(what: str) -> None:
    if not all(map(find_spec, ("torch", "transformers", "onnx"))):
        raise ModelError(
            f"{what} needs the `neural` extra. In the checkout: pip install '.[neural]'."
        )
