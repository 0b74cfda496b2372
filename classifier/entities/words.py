"""Cuts a batch of posts into words once, so that every finder works on arrays of word numbers."""

import string
import tomllib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray

Positions = NDArray[np.intp]
Mask = NDArray[np.bool_]
Finding = tuple[int, str]
"""A post's row in its batch, and something that it names."""

DATA = Path(__file__).parent / "data"
_UNKNOWN = 0
_BETWEEN_POSTS = "\x00"
# "@" and "_" stay inside words, so that a handle such as @drm_kota names no place.
_GAPS = bytes(b for b in range(1, 128) if not chr(b).isalnum() and chr(b) not in "@_")
_FOLD = bytes.maketrans(
    _GAPS + string.ascii_uppercase.encode(), b" " * len(_GAPS) + string.ascii_lowercase.encode()
)
_NOISE = r"https?://[!-~]+|[^\x01-\x7f\p{L}\p{M}\p{Nd}]+"
_MARGIN = f" {_BETWEEN_POSTS}" * 8 + " "


def words_of(phrase: str) -> tuple[str, ...]:
    """The words of a name, in the form that posts are cut into."""
    return tuple(phrase.encode().translate(_FOLD).decode().split())


@cache
def word_lists() -> Mapping[str, list[str]]:
    """The packaged lists of everyday words, by name."""
    lists = tomllib.loads((DATA / "words.toml").read_text("utf-8"))
    return {name: words.split() for name, words in lists.items()}


class Vocabulary:
    """Numbers the words that finders ask about. Add them all before cutting the first batch."""

    def __init__(self) -> None:
        self._numbers = {" ": _UNKNOWN, _BETWEEN_POSTS: 1}
        self._enum: pl.Enum | None = None

    def add(self, words: Iterable[str]) -> list[int]:
        return [self._numbers.setdefault(word, len(self._numbers)) for word in words]

    def table(self, values: Mapping[str, int]) -> "Table":
        numbers = self.add(values)
        # The spare last cell answers for every word that is added later.
        cells = np.zeros(len(self._numbers) + 1, np.int32)
        cells[numbers] = list(values.values())
        return Table(cells)

    def group(self, words: Iterable[str]) -> "Table":
        return self.table(dict.fromkeys(words, 1))

    def cut(self, texts: pl.Series) -> "Words":
        if self._enum is None:
            self._enum = pl.Enum(list(self._numbers))
        posts = texts.str.replace_all(_NOISE, " ").to_list()
        raw = (_MARGIN + f" {_BETWEEN_POSTS} ".join(posts) + _MARGIN).encode()
        pieces = pl.Series([raw.translate(_FOLD)]).cast(pl.String).str.split(" ")[0]
        sizes = pieces.str.len_bytes().to_numpy().astype(np.intp)
        known = pieces.cast(self._enum, strict=False).to_physical().fill_null(_UNKNOWN)
        filled = np.flatnonzero(sizes)
        numbers = known.to_numpy()[filled].astype(np.intp)
        ends = (np.cumsum(sizes + 1) - 1)[filled]
        rows = np.cumsum(numbers == 1) - _MARGIN.count(_BETWEEN_POSTS)
        letters = np.frombuffer(raw, np.uint8)
        return Words(len(texts), numbers, rows, ends - sizes[filled], ends, letters)


@dataclass(frozen=True)
class Table:
    """A number for some words of the vocabulary, and 0 for the rest."""

    cells: NDArray[np.int32]

    def __getitem__(self, numbers: Positions) -> NDArray[np.int32]:
        return self.cells.take(numbers, mode="clip")

    def holds(self, numbers: Positions) -> Mask:
        return np.not_equal(self[numbers], 0)


@dataclass(frozen=True)
class Words:
    """A batch's words, in order.

    A marker stands between posts and eight stand at each end, so a finder may look that far
    around any word.
    """

    posts: int
    numbers: Positions
    rows: Positions
    starts: Positions
    ends: Positions
    raw: NDArray[np.uint8]

    def in_capitals(self, at: Positions) -> Mask:
        """Whether words in ASCII letters start and end with a capital."""
        return self.capitalised(at) & (self.raw[self.ends[at] - 1] <= ord("Z"))

    def capitalised(self, at: Positions) -> Mask:
        return self.raw[self.starts[at]] <= ord("Z")

    def preceded_by(self, at: Positions, character: str) -> Mask:
        return np.equal(self.raw[self.starts[at] - 1], ord(character))

    def findings(self, at: Positions, values: NDArray[np.object_]) -> list[Finding]:
        return list(zip(self.rows[at].tolist(), values.tolist(), strict=True))


@dataclass(frozen=True)
class Spans:
    """Where names stand: first word, the word after the last, and the name's place in its list."""

    starts: Positions
    stops: Positions
    names: Positions


class Phrases:
    """Finds names of one or more words, through a trie. Of two that overlap, the earlier wins."""

    def __init__(self, vocabulary: Vocabulary, names: Sequence[tuple[str, ...]]) -> None:
        nodes: dict[tuple[str, ...], int] = {}
        for name in names:
            for length in range(1, len(name) + 1):
                nodes.setdefault(name[:length], len(nodes) + 1)
        self._roots = vocabulary.table({p[0]: node for p, node in nodes.items() if len(p) == 1})
        steps = {
            (nodes[prefix[:-1]] << 32) + vocabulary.add(prefix[-1:])[0]: node
            for prefix, node in nodes.items()
            if len(prefix) > 1
        }
        # The last step is one that nothing takes; it keeps every search inside the array.
        self._steps, self._targets = np.array([*sorted(steps.items()), (2**62, 0)]).T.copy()
        self._name_at = np.full(len(nodes) + 1, -1)
        self._name_at[[nodes[name] for name in names]] = np.arange(len(names))

    def find(self, words: Words) -> Spans:
        roots = self._roots[words.numbers]
        starts = np.flatnonzero(roots)
        names, stops = np.full(len(starts), -1), starts.copy()
        alive, nodes, length = np.arange(len(starts)), roots[starts].astype(np.int64), 1
        while len(alive):
            ends_here = self._name_at[nodes] >= 0
            names[alive[ends_here]] = self._name_at[nodes[ends_here]]
            stops[alive[ends_here]] = starts[alive[ends_here]] + length
            wanted = (nodes << 32) + words.numbers[starts[alive] + length]
            step = self._steps.searchsorted(wanted)
            taken = self._steps[step] == wanted
            alive, nodes, length = alive[taken], self._targets[step[taken]], length + 1
        keep = names >= 0
        keep[1:] &= starts[1:] >= np.maximum.accumulate(stops)[:-1]
        return Spans(starts[keep], stops[keep], names[keep])
