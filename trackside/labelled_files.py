"""Labelled posts for `train`, `evaluate` and `compare`: from a file or from corrections."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass, field

import polars as pl

from classifier.custom.examples import Examples, copy_keys
from classifier.custom.labels import BUILT_IN_TASKS, read_labels
from classifier.evaluation.comparison import without_copies_of
from classifier.heads import Head
from producers.archives import columns
from producers.archives.dataset import Dataset, read_dataset
from stream.errors import TracksideError
from stream.watch import Watch
from trackside import wiring
from trackside.settings import Settings

_UNCORRECTED_POSTS = 20_000
_CORRECTION_WEIGHT = 10.0
# The other keys that `classify` prints.
_TAKEN = {
    *(
        "post_id",
        "text",
        "lang",
        "hashtags",
        "voice",
        "is_repost",
        "counted",
        "confidence",
        "model",
    ),
    *("trains", "stations", "coaches", "pnrs", "phones", "places", "utilities"),
}


@dataclass(frozen=True)
class Reading:
    """How to find the labels in a file."""

    watch: Watch
    target: str
    name: str | None = None
    renames: dict[str, str] = field(default_factory=dict)
    separator: str | None = None
    text_column: str | None = None

    def read(self, file: str, *, like: Head | None = None, group: str | None = None) -> Examples:
        """With `like`, read the labels as those of that model or training file."""
        dataset = read_dataset(file, self.watch, self.text_column)
        if dataset.posts.is_empty():
            raise TracksideError(f"{file} holds no posts.")
        cells = _column(dataset, file, self.target, "--target")
        labels = read_labels(
            cells,
            like.name if like else task_name(self.name or cells.name),
            renames=self.renames,
            separator=self.separator,
            multi=like.multi if like else None,
            known=like.classes if like else (),
        )
        groups = _column(dataset, file, group, "--group").replace("", None) if group else None
        examples = Examples.of(dataset.posts, labels, groups)
        left_out = dataset.posts.height - len(examples)
        note = f"; {left_out:,} rows lack text or a label" if left_out else ""
        print(f"{file}: {describe(examples)}{note}.", file=sys.stderr)
        return examples

    def corrections(self, settings: Settings) -> Examples:
        """Corrected posts, weighted up, among other stored posts with the labels that they have.

        A model of a few corrections alone would be far worse than the one that it replaces.
        """
        from db.corrections import corrected_posts, uncorrected_posts

        task = task_name(self.target)
        if task not in BUILT_IN_TASKS:
            raise TracksideError(
                f"With --corrections, --target is one of: {', '.join(BUILT_IN_TASKS)}."
            )
        with wiring.database(settings) as database:
            corrected = corrected_posts(database, self.watch.name).drop_nulls(task)
            others = uncorrected_posts(database, self.watch.name, _UNCORRECTED_POSTS)
        if corrected.is_empty():
            raise TracksideError(f"No post of {self.watch.name} has a corrected {task} yet.")
        others = others.filter(
            ~copy_keys(others["text"]).is_in(copy_keys(corrected["text"]).implode())
        )
        print(
            f"{corrected.height:,} corrected posts, and {others.height:,} others.", file=sys.stderr
        )
        weighted = (
            corrected.with_columns(weight=_CORRECTION_WEIGHT),
            others.with_columns(weight=1.0),
        )
        posts = pl.concat(weighted)
        labels = posts[task].cast(pl.String) if task == "urgent" else posts[task]
        return Examples.of(posts, labels.alias(self.name or task))


def apart_from(test: Examples, examples: Examples) -> Examples:
    kept = without_copies_of(test, examples)
    if copies := len(examples) - len(kept):
        print(f"{copies:,} training posts copy a test post, and are left out.", file=sys.stderr)
    return kept


def check_task(name: str) -> None:
    if not name or name in _TAKEN:
        raise TracksideError(
            f"Posts already have a {name!r}. Call your labels something else: --name."
        )


def task_name(name: str) -> str:
    name = name.strip()
    return name.lower() if name.lower() in BUILT_IN_TASKS else name


def describe(examples: Examples) -> str:
    head = examples.head
    listed = ", ".join(map(repr, head.classes[:12])) + (", ..." if len(head.classes) > 12 else "")
    return f"{len(examples):,} posts, each with {'any' if head.multi else 'one'} of {listed}"


def parse_renames(pairs: Sequence[str] | None) -> dict[str, str]:
    if malformed := [pair for pair in pairs or () if "=" not in pair]:
        raise TracksideError(f"--map takes OLD=NEW, such as 0=negative, not {malformed[0]!r}.")
    return dict(pair.split("=", 1) for pair in pairs or ())


def _column(dataset: Dataset, file: str, name: str, option: str) -> pl.Series:
    header = dataset.columns.columns
    if (at := columns.named(header, name)) is None:
        raise TracksideError(
            f"{file} has no column {name!r}. Its columns are: {', '.join(header[:40])}. "
            f"Name one with {option}."
        )
    return dataset.columns.to_series(at)
