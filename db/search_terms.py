"""What a word is, and how the search index stores the terms of a day.

A term is a word or a label such as `train:12951`, reduced to a hash of 21 bits. The low 6 bits
choose a shard. An entry is the other 15, then 17 for a second of the day, as a little-endian
uint32. A frequent term has a shard of its own, so that looking up a rare one stays cheap.
The index only narrows a search: PostgreSQL checks each post, so a shared hash does no harm.
"""

import re
import zlib
from collections.abc import Collection, Iterable

import numpy as np
import numpy.typing as npt
import polars as pl

Seconds = npt.NDArray[np.uint32]

# Spelt out, because PostgreSQL's \w depends on the locale, and Python's splits Hindi at its vowels.
_LETTERS = "A-Za-z_\u00c0-\u060b\u0620-\u06d3\u06d5-\u0963\u0966-\u1fff\u3040-\ud7a3"
# A number is a word of its own, since people write PNR2345678901 and 12951exp.
_RUNS = (_LETTERS, "0-9")
_WORD = re.compile("|".join(f"[{run}]+" for run in _RUNS))
_QUOTED_OR_BARE = re.compile(r'["“”]([^"“”]*)["“”]|([^\s"“”]+)')
_APOSTROPHES = "'’"
_SHORTEST_SINGULAR = 3
_SHARD_BITS, _SECOND_BITS, _HASH_BITS = 6, 17, 21
_SHARDS = 1 << _SHARD_BITS
_FREQUENT = 128


def words(query: str) -> list[str]:
    """The longest first, since those are the likeliest to be rare."""
    return sorted(dict.fromkeys(_WORD.findall(query)), key=len, reverse=True)


def patterns(query: str) -> list[str]:
    """A regular expression for each word or quoted phrase, in any case, singular or plural."""
    return [_pattern(phrase, "(?:^|[^{}])") for phrase in _phrases(query)]


def marker(query: str) -> re.Pattern[str] | None:
    """Splits a text so that every second part is something that the query asked for."""
    each = [_pattern(phrase, "(?<![{}])") for phrase in _phrases(query)]
    return re.compile(f"({'|'.join(each)})") if each else None


def _phrases(query: str) -> list[str]:
    typed = (" ".join((quoted or bare).split()) for quoted, bare in _QUOTED_OR_BARE.findall(query))
    return [phrase.rstrip(".,;:!?।") or phrase for phrase in typed if phrase]


def _pattern(phrase: str, word_start: str) -> str:
    """`word_start` is given because looking behind is slow in PostgreSQL."""
    start = "".join(word_start.format(run) for run in _RUNS if re.match(f"[{run}]", phrase))
    end = "".join(f"(?![{run}])" for run in _RUNS if re.match(f"[{run}]", phrase[-1]))
    if plural := re.search(f"[A-Za-z]{{{_SHORTEST_SINGULAR}}}(?<![sS])([sS]?)$", phrase):
        phrase, end = phrase[: plural.start(1)], f"[sS]?{end}"
    return start + "".join(map(_character, phrase)) + end


def _character(typed: str) -> str:
    if typed == " ":
        return r"\s+"
    cases = {typed, typed.lower(), typed.upper()}
    same = {case for case in cases if len(case) == 1 and case.casefold() == typed.casefold()}
    spellings = _APOSTROPHES if typed in _APOSTROPHES else sorted(same)
    return "[" + "".join(f"\\U{ord(spelling):08x}" for spelling in spellings) + "]"


def hashed(term: str) -> int:
    # Labels come from PostgreSQL one a line, so a name with a line break is known by its first.
    plain = term.partition("\n")[0].casefold().rstrip("s")
    return zlib.crc32(plain.encode()) & ((1 << _HASH_BITS) - 1)


def shards_of(term_hash: int) -> tuple[int, int]:
    """The shared one, and the one that it has if it is frequent."""
    return term_hash % _SHARDS, _SHARDS + term_hash


def encode(batches: Iterable[pl.DataFrame]) -> dict[int, bytes]:
    """The shards of one day, from its posts' `second`, `text` and `labels`."""
    pairs = [_pairs(posts) for posts in batches]
    if not pairs:
        return {}
    term = pl.col("hash")
    own_shard = pl.len().over(term) > _FREQUENT
    shards = (
        pl.concat(pairs)
        .unique()
        .select(
            shard=pl.when(own_shard).then(_SHARDS + term).otherwise(term % _SHARDS),
            entry=term // _SHARDS * (1 << _SECOND_BITS) + pl.col("second"),
        )
        .group_by("shard")
        .agg("entry")
    )
    return {
        shard: entries.to_numpy().astype("<u4").tobytes()
        for shard, entries in zip(shards["shard"], shards["entry"], strict=True)
    }


def _pairs(posts: pl.DataFrame) -> pl.DataFrame:
    terms = pl.concat(
        posts.select("second", term=found).explode("term").drop_nulls()
        for found in (
            pl.col("text").str.extract_all(_WORD.pattern),
            pl.col("labels").str.split("\n"),
        )
    )
    distinct = terms["term"].unique()
    hashes = pl.Series([hashed(term) for term in distinct.to_list()], dtype=pl.UInt32)
    return terms.select(
        pl.col("second").cast(pl.UInt32), hash=pl.col("term").replace_strict(distinct, hashes)
    )


def decode(shard: int, stored: bytes, hashes: Collection[int]) -> Seconds:
    """The seconds in which a shard has any of these terms."""
    entries = np.frombuffer(stored, "<u4")
    wanted = [each >> _SHARD_BITS for each in hashes if shard in shards_of(each)]
    found: Seconds = entries[np.isin(entries >> _SECOND_BITS, wanted, kind="sort")]
    return found & np.uint32((1 << _SECOND_BITS) - 1)
