"""Tanzania's regions and utilities, by the names that people use for them."""

import tomllib

import numpy as np
import polars as pl

from classifier.entities.phrases import Phrases
from classifier.entities.vocabulary import DATA, Vocabulary
from classifier.entities.words import Findings, Words, words_of


class Names:
    """One table of data/tanzania.toml: `places` or `utilities`."""

    def __init__(self, vocabulary: Vocabulary, table: str) -> None:
        listed = tomllib.loads((DATA / "tanzania.toml").read_text("utf-8"))
        wordlike = set(listed["wordlike"])
        meanings = {
            words_of(name): meaning
            for meaning, aliases in listed[table].items()
            for name in (meaning, *aliases)
        }
        meanings |= {words_of(name): "" for name in listed["elsewhere"]}
        self._phrases = Phrases(vocabulary, list(meanings))
        names, self._choices = np.unique(list(meanings.values()), return_inverse=True)
        self._names = pl.Series(names)
        self._listed = np.array(list(map(bool, meanings.values())))
        self._wordlike = np.array([" ".join(name) in wordlike for name in meanings])
        self._cues = vocabulary.group(listed["place_words"])
        self._of = vocabulary.group(["wa", "ya", "la", "of"])

    def find(self, words: Words) -> Findings:
        spans = self._phrases.find(words)
        at, numbers = spans.starts, words.numbers
        cued = (
            self._cues.holds(numbers[at - 1])
            | self._cues.holds(numbers[spans.stops])
            | (self._of.holds(numbers[at - 1]) & self._cues.holds(numbers[at - 2]))
        )
        keep = self._listed[spans.names] & (cued | ~self._wordlike[spans.names])
        return Findings(words.rows[at[keep]], self._names, self._choices[spans.names[keep]])
