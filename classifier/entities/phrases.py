"""Finds listed names among a batch's words."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from classifier.entities.vocabulary import Vocabulary
from classifier.entities.words import Positions, Words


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
