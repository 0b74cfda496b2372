"""Coach numbers such as S5, B-2 and HA1."""

import numpy as np
import polars as pl

from classifier.entities.vocabulary import Vocabulary
from classifier.entities.words import Findings, Words

_PLAIN = ("s", "b", "a", "c", "d", "ha", "hb", "be", "se", "ab", "dl")
# G20, H1 and M2 have other everyday meanings, so these need a word about coaches nearby.
_DOUBTFUL = ("g", "h", "e", "m", "j", "k", "f")
_HIGHEST = 24
_COACH_WORDS = (
    "coach coaches bogie bogi bogy boggie compartment berth birth seat seats cabin p1 p2 "
    "dibba dabba कोच सीट बोगी"
)
_NOT_COACHES = "category class grade size paper visa summit batch group"


class Coaches:
    def __init__(self, vocabulary: Vocabulary) -> None:
        series = ("", *_PLAIN, *_DOUBTFUL)
        counts = range(_HIGHEST + 1)
        self._names = pl.Series([f"{s.upper()}{n}" for s in series for n in counts])
        self._series = vocabulary.table(
            {f"{s}{n or ''}": i for i, s in enumerate(series) if s for n in counts}
        )
        self._joined = vocabulary.table({f"{s}{n}": n for s in series[1:] for n in counts[1:]})
        self._alone = vocabulary.table({f"{n:{form}}": n for n in counts for form in ("d", "02d")})
        self._cues = vocabulary.group(_COACH_WORDS.split())
        self._other_senses = vocabulary.group(_NOT_COACHES.split())

    def find(self, words: Words) -> Findings:
        numbers = words.numbers
        at = np.flatnonzero(self._series[numbers])
        at = at[self._joined.holds(numbers[at]) | self._alone.holds(numbers[at + 1])]
        series, joined = self._series[numbers[at]], self._joined[numbers[at]]
        near = self._cues.holds(numbers[at[:, None] + np.arange(-3, 4)])
        hyphened = words.preceded_by(at + 1, "-") & (words.starts[at + 1] == words.ends[at] + 1)
        spaced = near[:, 2] & words.capitalised(at)
        keep = (
            ((joined > 0) | hyphened | spaced)
            & ((series <= len(_PLAIN)) | near.any(axis=1))
            & ~self._other_senses.holds(numbers[at + np.where(joined, 1, 2)])
        )
        count = np.where(joined, joined, self._alone[numbers[at + 1]])
        return Findings(words.rows[at[keep]], self._names, (series * (_HIGHEST + 1) + count)[keep])
