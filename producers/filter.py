"""Keeps the posts that carry a hashtag, come from or mention an account, or hold a phrase."""

import unicodedata
from collections.abc import Iterable, Sequence
from itertools import compress
from typing import Self

import polars as pl

from stream.events import Event, Post
from stream.frames import LINK
from stream.watch import Watch

# Unicode's composed form leaves these in two parts.
_NUKTA_LETTERS = list(map(chr, range(0x958, 0x960)))


class Filter:
    """Terms match whole, in any case, and never inside a link. No terms match nothing."""

    def __init__(
        self,
        hashtags: Iterable[str] = (),
        accounts: Iterable[str] = (),
        phrases: Iterable[str] = (),
    ) -> None:
        self._hashtags = _spellings(tag.strip().lstrip("#＃") for tag in hashtags)
        self._accounts = _spellings(name.strip().lstrip("@") for name in accounts)
        starts = (
            ("[#＃]", self._hashtags),
            (r"(?:^|\W)[@＠]", self._accounts),
            (r"(?:^|\W)", _spellings(phrase.strip() for phrase in phrases)),
        )
        # Unicode's \b is several times slower than \W on text that is not ASCII.
        self._pattern = "|".join(
            rf"{start}(?:{'|'.join(map(_escape, sorted(terms)))})(?:\W|$)"
            for start, terms in starts
            if terms
        )

    @classmethod
    def of(cls, watch: Watch) -> Self:
        return cls(watch.hashtags, watch.accounts, watch.phrases)

    def matches(self, posts: Sequence[Post]) -> list[bool]:
        if not self._pattern:
            return [False] * len(posts)
        texts = pl.Series([post.text for post in posts], dtype=pl.String)
        pattern = f"(?i){self._pattern}"
        found = texts.str.contains(pattern)
        # Taking links out costs more than matching, so only the candidates pay for it.
        rows = found.arg_true()
        found.scatter(rows, texts.gather(rows).str.replace_all(LINK, " ").str.contains(pattern))
        accounts, hashtags = self._accounts, self._hashtags
        return [
            in_text
            or (post.author is not None and post.author.lower() in accounts)
            or (bool(post.hashtags) and any(tag.lower() in hashtags for tag in post.hashtags))
            for in_text, post in zip(found.to_list(), posts, strict=True)
        ]

    def keep(self, events: Sequence[Event]) -> list[Event]:
        """The matching posts and every other kind of event, in order."""
        posts = [event for event in events if isinstance(event, Post)]
        wanted = iter(self.matches(posts))
        if len(posts) == len(events):
            return list(compress(events, wanted))
        return [event for event in events if not isinstance(event, Post) or next(wanted)]


def _spellings(terms: Iterable[str]) -> set[str]:
    """Keyboards differ in whether an accent or a nukta is a character of its own."""
    found = set()
    for term in filter(None, map(str.lower, terms)):
        joined = unicodedata.normalize("NFC", term)
        found |= {term, joined, unicodedata.normalize("NFD", term)}
        for letter in _NUKTA_LETTERS:
            joined = joined.replace(unicodedata.normalize("NFD", letter), letter)
        found.add(joined)
    return found


def _escape(term: str) -> str:
    return r"\s+".join(map(pl.escape_regex, term.split()))
