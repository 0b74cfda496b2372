"""Tanzania's regions and utilities, by the names that people use for them."""

import tomllib

import numpy as np

from classifier.entities.words import DATA, Finding, Phrases, Vocabulary, Words, words_of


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
        self._meanings = np.array(list(meanings.values()), object)
        self._wordlike = np.array([" ".join(name) in wordlike for name in meanings])
        self._cues = vocabulary.group(listed["place_words"])
        self._of = vocabulary.group(["wa", "ya", "la", "of"])

    def find(self, words: Words) -> list[Finding]:
        spans = self._phrases.find(words)
        at, numbers = spans.starts, words.numbers
        cued = (
            self._cues.holds(numbers[at - 1])
            | self._cues.holds(numbers[spans.stops])
            | (self._of.holds(numbers[at - 1]) & self._cues.holds(numbers[at - 2]))
        )
        meanings = self._meanings[spans.names]
        keep = (meanings != "") & (cued | ~self._wordlike[spans.names])
        return words.findings(at[keep], meanings[keep])
