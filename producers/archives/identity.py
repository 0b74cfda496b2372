"""Tells a usable id from a row number or a rounded one, and makes ids from content."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import datetime
from decimal import Decimal
from hashlib import blake2b
from unicodedata import normalize

from producers.archives import platforms
from producers.archives.columns import key
from producers.archives.occurrences import Occurrences

# What people and tools put around a long number to keep a spreadsheet from rounding it.
_GUARDED = re.compile(r"""(?:'|="|"|id[:_ ] ?|x)?(\d{10,}(?:_\d+)?)["'t]?""", re.IGNORECASE)
_AS_FRACTION = re.compile(r"(\d{1,20})[.,]0+")
_DAMAGED = re.compile(r"\d(?:[.,]\d+)?e\+?\d\d?|nan|null|none|n/?a|#\D*|-|0", re.IGNORECASE)
# Too long for two files to have by chance: a long number, or a long code that is not a counter.
_WORLDWIDE = re.compile(
    r"\d{13,20}|(?=(?>.*?\d[a-z]){2}|(?>.*?[a-z][A-Z]){2}|\d{13})\S{16,150}|at://\S{1,150}"
)
_PLATFORM = re.compile(r"\d{10,20}|\d{1,20}_\d{1,20}")
_OWN_ID = re.compile(r"(comment|tweet|status)id$|idstr$")
_FILE_ROWS = 3
_MAX_CHARACTERS = 150


def clean(cell: str) -> str:
    """The id in a cell, or nothing where there is none or its digits are lost."""
    if not cell or (cell.isdecimal() and cell != "0"):
        return cell
    cell = cell.strip()
    if fraction := _AS_FRACTION.fullmatch(cell):
        cell = fraction[1]
        if len(cell) > 15 and (float(cell) == int(cell) or _looks_rounded(cell)):
            return ""
    if guarded := _GUARDED.fullmatch(cell):
        return guarded[1]
    return "" if _DAMAGED.fullmatch(cell) else cell


def is_worldwide(given: str) -> bool:
    """Whether no other file will use this id for another post."""
    return len(given) <= _MAX_CHARACTERS and _WORLDWIDE.fullmatch(given) is not None


def as_given(cell: str, made: str) -> str:
    """The id by which a user finds the row again: the file's own, unless a link gave a better."""
    return made if _PLATFORM.fullmatch(made) else clean(cell)[:_MAX_CHARACTERS] or made


def _looks_rounded(given: str) -> bool:
    """As a spreadsheet or JavaScript leaves a long number. A few whole ids look so by chance."""
    return (
        17 <= len(given) <= 20 and given.isdecimal() and Decimal(repr(float(given))) == int(given)
    )


def _are_rounded(ids: Sequence[str]) -> bool:
    long = [one for one in ids if len(one) >= 18 and one.isdecimal()]
    return len(long) > 1 and sum(map(_looks_rounded, long)) > 0.9 * len(long)


def _are_row_numbers(ids: Sequence[str]) -> bool:
    numbers = [int(one) for one in ids if len(one) < 10 and one.isdecimal()]
    return len(numbers) > len(ids) / 2 and (
        min(numbers) < 10 or max(numbers) - min(numbers) < 2 * len(numbers)
    )


def _shared(ids: Sequence[str], contents: Sequence[object]) -> set[str]:
    """The ids that different posts have."""
    by_id = defaultdict(set)
    for one, content in zip(ids, contents, strict=True):
        by_id[one].add(content)
    return {one for one, found in by_id.items() if one and len(found) > 1}


def _are_long_numbers(ids: Sequence[str]) -> bool:
    """The usual case, told for a whole batch at once."""
    return "".join(ids).isdecimal() and set(map(len, ids)) <= set(range(13, 21))


def _many(ids: Sequence[str], shared: set[str]) -> bool:
    return sum(one in shared for one in ids) > len(ids) / 4


def _digest(content: str) -> bytes:
    return blake2b(normalize("NFC", content).encode(), digest_size=16).digest()


def _file_mark(texts: Iterable[str]) -> str:
    """Tells one file from another by its first posts, however it is named, saved or added to."""
    first = list(dict.fromkeys(" ".join(text.split()) for text in texts))[:_FILE_ROWS]
    return _digest("\n".join(first)).hex()


class Ids:
    """Gives each row of a table its id. The first rows show what can be trusted."""

    def __init__(
        self,
        source: str,
        column: str,
        given: Sequence[str],
        links: Sequence[str],
        texts: Sequence[str],
        authors: Sequence[str],
    ) -> None:
        self._source = source
        self._mark = _file_mark(texts)
        contents = list(zip(texts, authors, strict=True))
        present = list(filter(None, given))
        self._rounded = _are_rounded(present)
        # An id that many comments share is that of the post that they stand under. But under a
        # name such as tweet_id, a few repeats are one post, saved before and after an edit.
        self._shared = _shared(given, contents)
        if _OWN_ID.search(key(column)) and len(set(present)) > len(present) / 2:
            self._shared = set(filter(_looks_rounded, self._shared))
        self.uses_column = not (_many(present, self._shared) or _are_row_numbers(present))
        linked = [platforms.id_in_link(link, source) or "" for link in links]
        self._shared_links = _shared(linked, contents)
        self._uses_links = any(links) and not _many(linked, self._shared_links)

        is_plain = not (self._rounded or self._shared or self._uses_links)
        self._trusts_numbers = self.uses_column and is_plain

    def of(
        self,
        given: Sequence[str],
        links: Sequence[str],
        texts: Sequence[str],
        authors: Sequence[str],
        times: Sequence[datetime | None],
        occurrences: Occurrences,
    ) -> list[str]:
        if self._trusts_numbers and _are_long_numbers(given):
            return list(given)
        ids = list(map(clean, given)) if self.uses_column else [""] * len(given)
        if not (self._uses_links or any(ids)):
            return occurrences.ids(self._contents(zip(texts, authors, times, strict=True)))
        nameless = {}
        for at, one in enumerate(ids):
            if self._rounded and _looks_rounded(one):
                one = ""
            # A link is surer than an id, which may have been rounded or be the scraper's own.
            linked = self._uses_links and platforms.id_in_link(links[at], self._source)
            if linked and linked not in self._shared_links:
                ids[at] = one if self._is_platforms(one) and not _looks_rounded(one) else linked
            elif not one:
                nameless[at] = texts[at], authors[at], times[at]
            elif one in self._shared or not (self._is_platforms(one) or is_worldwide(one)):
                content = _digest(f"{authors[at]}\n{texts[at].strip()}")
                ids[at] = f"{one[:_MAX_CHARACTERS]}~{content[:6].hex()}"
        if nameless:
            for at, one in zip(
                nameless, occurrences.ids(self._contents(nameless.values())), strict=True
            ):
                ids[at] = one
        return ids

    def _is_platforms(self, given: str) -> bool:
        is_known = self._source != platforms.UNKNOWN and given not in self._shared
        return is_known and _PLATFORM.fullmatch(given) is not None

    def _contents(self, posts: Iterable[tuple[str, str, datetime | None]]) -> list[bytes]:
        """A time and an author pin a post down. Without them, each file's "Thanks" is its own."""
        return [
            _digest(
                f"{'' if time and (author or time.second) else self._mark}\n"
                f"{int(time.timestamp()) if time else ''}\n{author}\n{text.strip()}"
            )
            for text, author, time in posts
        ]
