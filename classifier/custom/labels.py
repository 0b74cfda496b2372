"""Reads a column of labels as people write them: one a post or several, in any case."""

import re
from collections import Counter
from collections.abc import Collection, Mapping

import polars as pl

from classifier.domains import HEADS, SENTIMENT
from classifier.errors import ModelError

_SPELLINGS = {
    "negative": "neg|very negative|1 star|2 stars|hasi",
    "neutral": "neu|3 stars",
    "positive": "pos|very positive|4 stars|5 stars|chanya",
    "false": "0|no|n|not urgent",
    "true": "1|yes|y|urgent",
}
FIXED_CLASSES = {"sentiment": SENTIMENT.classes, "urgent": ("false", "true")}
"""The built-in labels whose values the views and alerts rely on."""
BUILT_IN_TASKS = (*FIXED_CLASSES, "intent", "topics")
_OUR_NAMES = {name for heads in HEADS.values() for head in heads for name in head.classes}
_BRACKETED = r"^\[.*\]$|^\{.*\}$"
_STANDING_ALONE = 0.8


def our_spelling(task: str, label: str) -> str | None:
    """The value of a built-in label that `label` stands for, if there is one."""
    plain = label.strip().lower().replace("_", " ")
    for ours in FIXED_CLASSES[task]:
        if plain in (ours, *_SPELLINGS.get(ours, ours).split("|")):
            return ours
    return None


def read_labels(
    cells: pl.Series,
    task: str,
    *,
    renames: Mapping[str, str],
    separator: str | None = None,
    multi: bool | None = None,
    known: Collection[str] = (),
) -> pl.Series:
    """A string a row, or a list where posts have several labels. Null means not labelled.

    `multi` and `known` describe a model that the labels must suit; otherwise the cells decide.
    """
    if task in BUILT_IN_TASKS:
        multi = task == "topics"
        known = known or _OUR_NAMES
    lists, several = _split(cells, separator, multi, known)
    uses = Counter(label.strip() for labels in lists for label in labels)
    names = _names(uses, task, renames, known)
    rows = [list(dict.fromkeys(filter(None, (names[x.strip()] for x in row)))) for row in lists]
    if several if multi is None else multi:
        return pl.Series(task, rows, pl.List(pl.String))
    return pl.Series(task, [labels[0] if labels else None for labels in rows], pl.String)


def _split(
    cells: pl.Series, separator: str | None, multi: bool | None, known: Collection[str]
) -> tuple[list[list[str]], bool]:
    cells = cells.str.strip_chars()
    values = set(cells.unique()) - {""}
    if multi is not False and values and all(re.match(_BRACKETED, value) for value in values):
        return [[x.strip(" '\"") for x in cell[1:-1].split(",")] for cell in cells], True
    if multi is not False and (separator := separator or _separator(values, known)):
        return cells.str.split(separator).to_list(), True
    return [[cell] for cell in cells], False


def _separator(values: set[str], known: Collection[str]) -> str | None:
    """A comma or a space may be part of one label, as in "very negative"."""
    alone = {value.lower() for value in (*values, *known)}
    values = {value.lower() for value in values} - {name.lower() for name in known}
    for mark in ";|, ":
        pieces = [x.strip() for value in values if mark in value for x in value.split(mark) if x]
        if not pieces:
            continue
        share = sum(piece in alone for piece in pieces) / len(pieces)
        recombined = share > 0 or len(set(pieces)) < len(pieces)
        if mark in ";|" or (mark == "," and recombined) or share >= _STANDING_ALONE:
            return mark
    return None


def _names(
    uses: Counter[str], task: str, renames: Mapping[str, str], known: Collection[str]
) -> dict[str, str]:
    """Map each spelling to the model's, or else to the commonest that differs only in case."""
    renames = {old.strip().lower(): new.strip() for old, new in renames.items()}
    spellings = {name.lower(): name for name in known}
    names = {"": ""}
    for label, _ in uses.most_common():
        name = renames.get(label.lower(), label)
        if name and task in FIXED_CLASSES:
            if (ours := our_spelling(task, name)) is None:
                raise ModelError(
                    f"{name[:40]!r} is not a value of {task} ({', '.join(FIXED_CLASSES[task])}). "
                    "Translate it with --map OLD=NEW, or train a new task with --name."
                )
            name = ours
        names[label] = spellings.setdefault(name.lower(), name)
    return names
