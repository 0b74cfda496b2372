"""A post's language: by its script, and within a shared script by everyday words or letters."""

from collections import Counter

import numpy as np
import polars as pl
from numpy.typing import NDArray

from classifier.entities.vocabulary import Vocabulary, word_lists
from classifier.entities.words import Words, code_points

_LISTS = ("unlisted", "en", "hi-Latn", "sw", "und", "hi", "mr")
# Where each Unicode block starts, and the main language written in it.
_BLOCKS = {
    0x0000: "", 0x0370: "el", 0x0400: "ru", 0x0530: "hy", 0x0590: "he", 0x0600: "ar",
    0x0700: "", 0x0900: "hi", 0x0980: "bn", 0x0A00: "pa", 0x0A80: "gu", 0x0B00: "or",
    0x0B80: "ta", 0x0C00: "te", 0x0C80: "kn", 0x0D00: "ml", 0x0D80: "si", 0x0E00: "th",
    0x0E80: "lo", 0x0F00: "bo", 0x1000: "my", 0x10A0: "ka", 0x1100: "ko", 0x1200: "am",
    0x13A0: "", 0x1780: "km", 0x1800: "", 0x3040: "ja", 0x3100: "", 0x3400: "zh",
    0xA000: "", 0xAC00: "ko", 0xD7B0: "", 0xFB50: "ar", 0xFE00: "", 0xFE70: "ar", 0xFF00: "",
}  # fmt: skip
_BLOCK_STARTS = np.array(list(_BLOCKS))
_BLOCK_LANGUAGES = np.array(list(_BLOCKS.values()), object)
_FIRST_NON_LATIN_BYTE = 0xCD
_TELLING_LETTERS = (("ar", "ur", "[ٹڈڑںےہ]"), ("zh", "ja", r"[\p{Hiragana}\p{Katakana}]"))


class Languages:
    def __init__(self, vocabulary: Vocabulary) -> None:
        lists = {name: set(word_lists()[name]) for name in _LISTS[1:]}
        uses = Counter(word for words in lists.values() for word in words)
        self._lists = vocabulary.table(
            {w: _LISTS.index(name) for name, words in lists.items() for w in words if uses[w] == 1}
        )

    def find(self, words: Words, texts: pl.Series) -> pl.Series:
        inside = slice(*words.rows.searchsorted([0, words.posts]))
        cells = words.rows[inside] * len(_LISTS) + self._lists[words.numbers[inside]]
        votes = np.bincount(cells, minlength=words.posts * len(_LISTS)).reshape(-1, len(_LISTS))
        _, english, hinglish, swahili, other, hindi, marathi = votes.T
        # Hinglish and Swahili borrow English words freely, and English seldom borrows theirs.
        mixed = [np.where(count > 1, 2 * count, count) for count in (hinglish, swahili)]
        scores = np.stack([np.zeros_like(english), english, *mixed, other])
        languages = np.array(("und", *_LISTS[1:5]), object)[scores.argmax(axis=0)]

        rows, by_script = _other_scripts(words)
        if len(rows):
            by_script[(by_script == "hi") & (marathi[rows] > hindi[rows])] = "mr"
            for main, sister, letters in _TELLING_LETTERS:
                if len(same := np.flatnonzero(by_script == main)):
                    telling = texts.gather(rows[same]).str.contains(letters).to_numpy()
                    by_script[same[telling]] = sister
            languages[rows] = by_script
        return pl.Series("lang", languages.tolist(), pl.String)


def _other_scripts(words: Words) -> tuple[NDArray[np.intp], NDArray[np.object_]]:
    """The rows that are written mainly outside the Latin script, and that script's language."""
    lead = words.raw[words.starts]
    at = np.flatnonzero(lead >= _FIRST_NON_LATIN_BYTE)
    if not len(at):
        return at, _BLOCK_LANGUAGES[:0]
    points, width = code_points(words.raw, words.starts[at])
    block = _BLOCK_STARTS.searchsorted(points, "right") - 1
    listed = _BLOCK_LANGUAGES[block] != ""
    rows, row = np.unique(words.rows[at], return_inverse=True)
    letters = np.zeros((len(rows), len(_BLOCKS)))
    np.add.at(letters, (row, block), listed * (words.ends[at] - words.starts[at]) / width)

    in_question = np.zeros(words.rows[-1] + 1, bool)
    in_question[rows] = True
    latin = np.flatnonzero(in_question.take(words.rows, mode="clip"))
    latin = latin[((lead[latin] | 32) - np.uint8(ord("a")) < 26) & ~words.preceded_by(latin, "#")]
    sizes = words.ends[latin] - words.starts[latin]
    latin_letters = np.bincount(words.rows[latin], sizes, words.posts)[rows]
    # English takes more letters to say the same, and posts in other scripts are full of it.
    mainly = 2 * letters.max(axis=1) > latin_letters
    return rows[mainly], _BLOCK_LANGUAGES[letters.argmax(axis=1)[mainly]]
