"""Labelled posts, and ways to split them that keep copies of a post together."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from classifier.custom.interface import with_metadata
from classifier.errors import ModelError
from classifier.heads import Floats, Head

MAX_CLASSES = 200
Mask = NDArray[np.bool_]


@dataclass(frozen=True)
class Examples:
    """`posts` has text, metadata, `label`, `weight`, and a `group` that splits keep whole."""

    head: Head
    posts: pl.DataFrame

    @classmethod
    def of(cls, posts: pl.DataFrame, labels: pl.Series, groups: pl.Series | None = None) -> Self:
        """Keep the rows that have both text and a label. The task is named after `labels`."""
        posts = with_metadata(posts).with_columns(
            label=labels,
            group=pl.lit(None, pl.String) if groups is None else groups.cast(pl.String),
            weight=pl.col("weight") if "weight" in posts else 1.0,
        )
        posts = posts.filter(pl.col("label").is_not_null(), pl.col("text").str.contains(r"\S"))
        multi = labels.dtype == pl.List
        named = posts["label"].explode(empty_as_null=False) if multi else posts["label"]
        if named.is_empty():
            raise ModelError(f"No post has both text and a label for {labels.name}.")
        head = Head(labels.name, tuple(named.unique().sort()), multi)
        return cls(head, posts.with_columns(group=_join(copy_keys(posts["text"]), posts["group"])))

    def __len__(self) -> int:
        return self.posts.height

    @cached_property
    def targets(self) -> Floats:
        return self.head.targets(self.posts["label"])

    @property
    def varied(self) -> bool:
        return bool((self.targets != self.targets[:1]).any())

    @property
    def copies(self) -> NDArray[np.intp]:
        """A number for each row, from 0, that is the same for copies of a post."""
        return copy_keys(self.posts["text"]).rank("dense").to_numpy().astype(np.intp) - 1

    def where(self, rows: Mask) -> Self:
        return replace(self, posts=self.posts.filter(rows))

    def check_trainable(self) -> None:
        name, classes = self.head.name, self.head.classes
        if len(classes) > MAX_CLASSES:
            raise ModelError(
                f"{name} has {len(classes):,} different labels, and the limit is {MAX_CLASSES}. "
                "Check --target, or pass --separator if a cell holds several labels."
            )
        if not self.varied:
            same = ", ".join(np.array(classes)[self.targets[0] > 0])
            raise ModelError(
                f"Every post has the same {name} ({same}). Training needs two classes."
            )

    def folds(self, count: int) -> Iterator[Mask]:
        """Mark each fold's rows. There are fewer folds where there are fewer groups."""
        parts = self._deal(np.full(count, 1 / count))
        return (parts == part for part in np.unique(parts))

    def hold_out(self, share: float) -> Mask:
        return np.asarray(self._deal(np.array([1 - share, share])) == 1)

    def _deal(self, shares: NDArray[np.float64]) -> NDArray[np.intp]:
        """Give each group, the largest first, to the part that most lacks its rarest class."""
        _, groups, sizes = np.unique(self.posts["group"], return_inverse=True, return_counts=True)
        contents = np.zeros((len(sizes), len(self.head.classes) + 1))
        np.add.at(contents, groups, np.column_stack([self.targets, ~self.targets.any(axis=1)]))
        rarest = np.where(contents > 0, contents.sum(axis=0), np.inf).argmin(axis=1)
        order = np.random.default_rng(0).permutation(len(sizes))
        held = np.zeros((len(shares), contents.shape[1]))
        parts = np.zeros(len(sizes), np.intp)
        for group in order[np.argsort(-sizes[order], kind="stable")]:
            fullness = (held[:, rarest[group]] + 1e-6 * held.sum(axis=1)) / shares
            parts[group] = fullness.argmin()
            held[parts[group]] += contents[group]
        return parts[groups]


def copy_keys(texts: pl.Series) -> pl.Series:
    """Equal for posts that differ only in links, handles, a repost mark, case or punctuation."""
    bare = texts.str.to_lowercase().str.replace_all(r"https?://\S+|@\w+|\brt\b", "")
    bare = bare.str.replace_all(r"[\s\p{P}]+", "")
    return bare.zip_with(bare != "", texts)


def _join(copies: pl.Series, groups: pl.Series) -> NDArray[np.int32]:
    """Number the sets of rows that are linked by being copies or by sharing a group."""
    first, second = (keys.rank("dense").fill_null(0).to_numpy() for keys in (copies, groups))
    size, grouped = len(copies) + 1, second > 0
    links = (np.ones(grouped.sum()), (first[grouped], size + second[grouped]))
    _, sets = connected_components(coo_array(links, (2 * size, 2 * size)), directed=False)
    return np.asarray(sets[first], np.int32)
