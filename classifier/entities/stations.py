"""Stations in a text. The likelier a name is to mean something else, the more context it needs."""

from collections.abc import Iterator, Mapping
from enum import IntEnum

import numpy as np
import polars as pl

from classifier.entities.gazetteer import Station, read_stations
from classifier.entities.phrases import Phrases
from classifier.entities.vocabulary import Vocabulary, word_lists
from classifier.entities.words import Findings, Words, words_of

_STATION_WORDS = "station stn stsn jn jct jnc junction jun halt स्टेशन जंक्शन स्थानक"
_RAILWAY_WORDS = "railway rly rail रेलवे रेल्वे"
_PLACE_BEFORE = "at near from frm reached reaching between via towards"
_ROUTE_WORDS = "to se से ते"
_SUFFIXES = frozenset({"jn", "junction"})


class Kind(IntEnum):
    """In order of precedence, where two stations claim the same words."""

    NAME = 0
    CODE = 1
    WORDLIKE_NAME = 2
    WORDLIKE_CODE = 3
    MINOR_NAME = 4
    MINOR_CODE = 5


class Stations:
    def __init__(self, vocabulary: Vocabulary, stations: Mapping[str, Station]) -> None:
        claims: dict[tuple[str, ...], tuple[Kind, str]] = {}
        for kind, name, code in sorted(_claims(stations), key=lambda claim: claim[0]):
            claims.setdefault(name, (kind, code))
        self._phrases = Phrases(vocabulary, list(claims))
        self._kinds = np.array([kind for kind, _ in claims.values()])
        codes, self._choices = np.unique([code for _, code in claims.values()], return_inverse=True)
        self._codes = pl.Series(codes)
        self._station_words = vocabulary.group(_STATION_WORDS.split())
        self._railway_words = vocabulary.group(_RAILWAY_WORDS.split())
        self._place_before = vocabulary.group(_PLACE_BEFORE.split())
        self._route_words = vocabulary.group(_ROUTE_WORDS.split())
        self._to = vocabulary.group(["to"])

    def find(self, words: Words) -> Findings:
        spans = self._phrases.find(words)
        first, after, numbers = spans.starts, spans.stops, words.numbers
        kind = self._kinds[spans.names]
        capitals, capitalised = words.in_capitals(first), words.capitalised(first)
        called_station = self._station_words.holds(numbers[after]) | (
            self._railway_words.holds(numbers[after])
            & self._station_words.holds(numbers[after + 1])
        )
        placed = self._place_before.holds(numbers[first - 1])
        headed_to = self._to.holds(numbers[first - 1])
        # Capitals say nothing in a sentence that is all capitals.
        calm = ~words.in_capitals(np.where(placed | headed_to, first - 1, after))

        step = first[1:] - after[:-1]
        linked = ((step == 1) & self._route_words.holds(numbers[after[:-1]])) | (
            (step == 0) & words.preceded_by(first[1:], "-")
        )
        anchor = (kind <= Kind.CODE) | (capitals & calm)
        on_route = np.zeros(len(first), bool)
        on_route[1:] |= linked & anchor[:-1]
        on_route[:-1] |= linked & anchor[1:]

        cued = called_station | on_route | placed
        accepted = {
            Kind.NAME: True,
            Kind.CODE: capitals | cued | headed_to,
            Kind.WORDLIKE_NAME: called_station | (capitalised & (cued | headed_to)),
            Kind.WORDLIKE_CODE: capitals & (on_route | (called_station & calm)),
            Kind.MINOR_NAME: called_station | (capitalised & cued & (calm | on_route)),
            Kind.MINOR_CODE: capitals & cued & (calm | on_route),
        }
        keep = np.choose(kind, [accepted[each] for each in Kind])
        return Findings(words.rows[first[keep]], self._codes, self._choices[spans.names[keep]])


def _claims(stations: Mapping[str, Station]) -> Iterator[tuple[Kind, tuple[str, ...], str]]:
    main = read_stations()
    ordinary = frozenset(word for words in word_lists().values() for word in words)
    for code, station in stations.items():
        known = main.get(code)
        for name in (station.name, *station.aliases):
            words = words_of(name)
            if len(words) > 1 and words[-1] in _SUFFIXES and known is None:
                words = words[:-1]
            if known is not None and name in (known.name, *known.aliases):
                wordlike = len(words) == 1 and words[0] in ordinary
                yield Kind.WORDLIKE_NAME if wordlike else Kind.NAME, words, code
            elif not ordinary.issuperset(words) and len("".join(words)) > 3:
                yield Kind.MINOR_NAME, words, code
        wordlike = len(code) < 3 or code.lower() in ordinary
        if known is not None and len(code) > 1:
            yield Kind.WORDLIKE_CODE if wordlike else Kind.CODE, (code.lower(),), code
        elif not wordlike and code.isascii() and code.isalpha():
            yield Kind.MINOR_CODE, (code.lower(),), code
