"""The words and two-word phrases that stand out in one set of texts against another."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from pathlib import Path

from nltk.collocations import BigramAssocMeasures
from nltk.stem import SnowballStemmer
from nltk.tokenize import TweetTokenizer

MAX_TEXTS = 2_000
_MAX_CHARACTERS = 600
# A log-likelihood ratio that chance passes one time in twenty.
_LEAST_SCORE = 3.84
# A phrase replaces a word if it makes up this share of the word's uses.
_PHRASE_SHARE = 0.6

_STOP_WORDS = frozenset(
    Path(__file__).with_name("stop_words.txt").read_text(encoding="utf-8").split()
)
# Masks, links, addresses and handles. Overlong runs go too: they are slow to tokenise.
_NOT_WORDS = re.compile(r"\[(?:number|link|email)\]|\S{50,}|\S*(?:[@＠]|://|www\.|\.\w+/)\S*")
_WORD = re.compile(r"[^\W\d_](?:[^\W\d_]|[\u0900-\u0963'-])+")
_tokenizer = TweetTokenizer(preserve_case=False, match_phone_numbers=False)
_stemmer = SnowballStemmer("english")

_Stems = tuple[str, ...]


@dataclass(frozen=True)
class Term:
    """`text` is its commonest spelling. The numbers count texts, not occurrences."""

    text: str
    posts: int
    posts_before: int


def standing_out(
    texts: Sequence[str], background: Sequence[str], *, most: int = 8, least: int = 2
) -> list[Term]:
    """The most telling first, each in at least `least` different texts.

    With no background, these are the commonest terms. Reads MAX_TEXTS of each set.
    """
    texts, background = _distinct(texts), _distinct(background)
    spellings: defaultdict[_Stems, Counter[str]] = defaultdict(Counter)
    for text in texts:
        for stems, spelling in dict(_terms(text)).items():
            spellings[stems][spelling] += 1
    now = {stems: n for stems, seen in spellings.items() if (n := seen.total()) >= least}
    before = _texts_with(tuple(background))
    scores = {
        stems: _keyness(count, len(texts), before[stems], len(background)) if background else count
        for stems, count in now.items()
    }
    telling = [stems for stems in now if not background or scores[stems] >= _LEAST_SCORE]
    telling.sort(key=lambda stems: (-scores[stems], stems))
    return [
        Term(spellings[stems].most_common(1)[0][0], now[stems], before[stems])
        for stems in _without_overlaps(telling, now)[:most]
    ]


def _distinct(texts: Sequence[str]) -> list[str]:
    return list(dict.fromkeys(text[:_MAX_CHARACTERS] for text in texts[:MAX_TEXTS]))


@lru_cache(maxsize=4)
def _texts_with(texts: tuple[str, ...]) -> Counter[_Stems]:
    """One background often serves many alerts in a row."""
    return Counter(stems for text in texts for stems in dict(_terms(text)))


def _terms(text: str) -> Iterator[tuple[_Stems, str]]:
    plain = _NOT_WORDS.sub(" . ", text).replace("’", "'").replace("#", " . ").replace("।", " . ")
    words = [(_stem(token), token) for token in _tokenizer.tokenize(plain)]
    yield from (((stem,), word) for stem, word in words if stem)
    for (stem, word), (next_stem, next_word) in pairwise(words):
        if stem and next_stem and stem != next_stem:
            yield (stem, next_stem), f"{word} {next_word}"


@lru_cache(maxsize=50_000)
def _stem(token: str) -> str:
    """Empty for what is no word of substance."""
    if token in _STOP_WORDS or not _WORD.fullmatch(token):
        return ""
    return str(_stemmer.stem(token))


def _keyness(count: int, texts: int, count_before: int, texts_before: int) -> float:
    if count * texts_before <= count_before * texts:
        return 0
    margins = (count + count_before, texts)
    return float(BigramAssocMeasures.likelihood_ratio(count, margins, texts + texts_before))


def _without_overlaps(ranked: Iterable[_Stems], counts: dict[_Stems, int]) -> list[_Stems]:
    """Each word once: in its phrase if it mostly comes in one, and otherwise alone."""
    ranked = list(ranked)
    phrases: dict[str, _Stems] = {}
    for stems in ranked:
        uses = max(counts[(stem,)] for stem in stems)
        is_collocation = len(stems) == 2 and counts[stems] >= _PHRASE_SHARE * uses
        if is_collocation and phrases.keys().isdisjoint(stems):
            phrases |= dict.fromkeys(stems, stems)
    return list(dict.fromkeys(phrases.get(stems[0], stems) for stems in ranked if len(stems) == 1))
