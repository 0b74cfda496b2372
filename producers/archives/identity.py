"""Tells a usable id from a row number or a rounded one, and makes ids from content."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import datetime
from decimal import Decimal
from hashlib import blake2b

from producers.archives import platforms
from producers.archives.occurrences import Occurrences

# What people and tools put around a long number to keep a spreadsheet from rounding it.
_GUARDED = re.compile(
    r"""(?:'|="|"|id[:_ ] ?|x)?(\d{10,}(?:_\d+)?|\d+(?=\.0$))(?:\.0+|["'t])?""", re.I
)
_DAMAGED = re.compile(r"\d(?:[.,]\d+)?e\+?\d+|\d{16,}\.0+|nan|null|none|n/?a|#.*|-|0", re.I)
# Too long for two files to have by chance: a long number, or a long code that is not a counter.
_WORLDWIDE = re.compile(r"\d{13,}(?:_\d+)?|(?=(?:.*?\d[a-z]){2}|(?:.*?[a-z][A-Z]){2})\S{16,}")
_PLATFORM = re.compile(r"\d{10,}(?:_\d+)?|at://\S+")
_FILE_ROWS = 3
_MAX_CHARACTERS = 150


def clean(cell: str) -> str:
    """The id in a cell, or nothing where there is none or its digits are lost."""
    if cell.isdigit() and cell != "0":
        return cell
    cell = cell.strip()
    if _DAMAGED.fullmatch(cell):
        return ""
    guarded = _GUARDED.fullmatch(cell)
    return guarded[1] if guarded else cell


def stands_alone(given: str, on_platform: bool) -> bool:
    """Whether no other file will use this id for another post."""
    return bool((on_platform and _PLATFORM.fullmatch(given)) or _WORLDWIDE.fullmatch(given[:200]))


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


def _digest(content: str) -> bytes:
    return blake2b(content.encode(), digest_size=16).digest()


def _file_mark(texts: Iterable[str]) -> str:
    """Tells one file from another by its first posts, however it is named, saved or added to."""
    first = list(dict.fromkeys(" ".join(text.split()) for text in texts))[:_FILE_ROWS]
    return _digest("\n".join(first)).hex()


class Ids:
    """Gives each row of a table its id. The first rows show what can be trusted."""

    def __init__(
        self,
        source: str,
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
        # An id that many comments share is that of the post that they stand under.
        self._shared = _shared(given, contents)
        is_parent = sum(one in self._shared for one in present) > len(present) / 2
        self.uses_column = not (is_parent or _are_row_numbers(present))
        linked = [platforms.id_in_link(link, source) or "" for link in links]
        self._uses_links = len(_shared(linked, contents)) <= len(set(linked)) / 10

    def of(
        self,
        given: Sequence[str],
        links: Sequence[str],
        texts: Sequence[str],
        authors: Sequence[str],
        times: Sequence[datetime | None],
        occurrences: Occurrences,
    ) -> list[str]:
        ids = list(map(clean, given)) if self.uses_column else [""] * len(given)
        on_platform = self._source != platforms.UNKNOWN
        nameless: dict[int, bytes] = {}
        for at, one in enumerate(ids):
            if one:
                if self._rounded and _looks_rounded(one):
                    one = ""
                elif (
                    stands_alone(one, on_platform) and one not in self._shared and one[-3:] != "000"
                ):
                    continue
            if (
                self._uses_links
                and links[at]
                and (found := platforms.id_in_link(links[at], self._source))
            ):
                ids[at] = found
            elif not one:
                nameless[at] = self._content(texts[at], authors[at], times[at])
            elif one in self._shared or not stands_alone(one, on_platform):
                content = _digest(f"{authors[at]}\n{texts[at].strip()}")
                ids[at] = f"{one[:_MAX_CHARACTERS]}~{content[:6].hex()}"
        if nameless:
            for at, one in zip(nameless, occurrences.ids(list(nameless.values())), strict=True):
                ids[at] = one
        return ids

    def _content(self, text: str, author: str, time: datetime | None) -> bytes:
        """A time and an author pin a post down. Without them, each file's "Thanks" is its own."""
        mark = "" if time and (author or time.second) else self._mark
        return _digest(f"{mark}\n{int(time.timestamp()) if time else ''}\n{author}\n{text.strip()}")
