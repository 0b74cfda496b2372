"""Turns posts into words, by steps that can each be switched."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from functools import cache
from typing import Self

import polars as pl
from nltk.tokenize import TweetTokenizer

from classifier.entities import Entities
from classifier.errors import ModelError
from classifier.recipes import languages
from classifier.recipes.lemmas import english_lemmas
from classifier.text import bounded

_CONTRACTIONS = {
    r"\bwon't": "will not", r"\bcan't": "can not", r"\bshan't": "shall not", r"\bain't": "is not",
    r"\blet's": "let us", r"n't": " not", r"'re": " are", r"'ll": " will", r"'ve": " have",
    r"'m": " am", r"'d": " would", r"\b(it|he|she|that|there|what|who|here)'s": "$1 is",
}  # fmt: skip
_EMOJI = re.compile("[\u2600-\u27bf\u2b00-\u2bff\U0001f300-\U0001f3fa\U0001f400-\U0001faff]")
_HAS_LETTER_OR_DIGIT = re.compile(r"[^\W_]")
_FACE = re.compile(r"[:;=]-?[DdPp]|<3")
_TOKENISER = TweetTokenizer(match_phone_numbers=False)


@dataclass(frozen=True)
class Cleaning:
    tokenise: bool = True
    """By NLTK's tweet tokeniser; otherwise at white space."""
    links: bool = True
    handles: bool = True
    punctuation: bool = True
    lower: bool = True
    contractions: bool = False
    emoji: bool = False
    stopwords: bool = False
    stems: bool = False
    lemmas: bool = False

    def switched(self, steps: Mapping[str, bool]) -> Self:
        check_steps(steps)
        return replace(self, **steps)

    def words(self, texts: pl.Series) -> list[list[str]]:
        posts = [self._split(text) for text in self._rewrite(bounded(texts))]
        if not (self.stopwords or self.stems or self.lemmas):
            return posts
        return list(map(self._reduce, posts, _detector().extract(bounded(texts))["lang"]))

    def _rewrite(self, texts: pl.Series) -> pl.Series:
        if self.links:
            texts = texts.str.replace_all(r"https?://\S+|www\.\S+", " ")
        if self.handles:
            texts = texts.str.replace_all(r"@\w+", " ")
        if self.contractions:
            texts = texts.str.replace_all(r"(\w) ?['’] ?(t|s|re|ll|ve|m|d)\b", "$1'$2")
            for short, long in _CONTRACTIONS.items():
                texts = texts.str.replace_all(rf"(?i){short}\b", long)
        return texts

    def _split(self, text: str) -> list[str]:
        if self.emoji:
            text = _EMOJI.sub(lambda emoji: f" {unicodedata.name(emoji[0], '').lower()} ", text)
        words: list[str] = _TOKENISER.tokenize(text) if self.tokenise else text.split()
        if self.punctuation:
            bare = (word.strip("!\"#'(),.:;?") for word in words if not _FACE.fullmatch(word))
            words = [
                word for word in bare if _HAS_LETTER_OR_DIGIT.search(word) or _EMOJI.match(word)
            ]
        return [word.lower() for word in words] if self.lower else words

    def _reduce(self, words: list[str], lang: str) -> list[str]:
        # Short English posts often have too few everyday words to tell.
        lang = "en" if lang == "und" else lang
        if self.lemmas and lang == "en":
            words = english_lemmas(words)
        if self.stopwords:
            stop = languages.STOP_WORDS.get(lang, frozenset())
            words = [word for word in words if word.lower() not in stop]
        # Only English has lemmas; stems stand in for them elsewhere.
        if self.stems or (self.lemmas and lang != "en"):
            words = [languages.stem(word, lang) for word in words]
        return words


def check_steps(steps: Mapping[str, bool]) -> None:
    names = [field.name for field in fields(Cleaning)]
    if unknown := steps.keys() - names:
        raise ModelError(f"There is no step {min(unknown)!r}. Choose from: {', '.join(names)}.")


@cache
def _detector() -> Entities:
    return Entities("general")
