"""Runs every finder over a batch and gathers what they find into columns."""

from pathlib import Path

import numpy as np
import polars as pl

from classifier.entities.automated import find_automated
from classifier.entities.coaches import Coaches
from classifier.entities.gazetteer import read_stations
from classifier.entities.language import Languages
from classifier.entities.numbers import find_contacts, find_trains
from classifier.entities.stations import Stations
from classifier.entities.tanzania import Names
from classifier.entities.words import Finding, Vocabulary

_LISTS = ("trains", "stations", "coaches", "pnrs", "phones", "places", "utilities")
_NOTHING = pl.Series([[]], dtype=pl.List(pl.String))
_SEPARATOR = "\x1f"


class Entities:
    """Finds what posts name. `domain` is railway, services or general."""

    def __init__(self, domain: str, stations_file: Path | None = None) -> None:
        self._railway = domain == "railway"
        self._vocabulary = vocabulary = Vocabulary()
        self._languages = Languages(vocabulary)
        self._finders: dict[str, Stations | Coaches | Names] = {}
        if self._railway:
            self._finders["stations"] = Stations(vocabulary, read_stations(stations_file))
            self._finders["coaches"] = Coaches(vocabulary)
        elif domain == "services":
            self._finders = {table: Names(vocabulary, table) for table in ("places", "utilities")}

    def extract(self, texts: pl.Series) -> pl.DataFrame:
        """One row for each text, in order: `lang`, a list for each kind of name, `automated`."""
        texts = texts.cast(pl.String).fill_null("")
        words = self._vocabulary.cut(texts)
        found = {name: finder.find(words) for name, finder in self._finders.items()}
        contacts = find_contacts(texts, railway=self._railway)
        found |= {"pnrs": contacts["pnr"], "phones": contacts["phone"]}
        if self._railway:
            found["trains"] = find_trains(texts)
        lists = [_column(found.get(name, []), len(texts)).alias(name) for name in _LISTS]
        return pl.DataFrame([self._languages.find(words, texts), *lists, find_automated(texts)])


def _column(findings: list[Finding], height: int) -> pl.Series:
    if not findings:
        return _NOTHING.new_from_index(0, height)
    by_row: dict[int, list[str]] = {}
    for row, value in dict.fromkeys(findings):
        by_row.setdefault(row, []).append(value)
    # Splitting strings is many times faster than building a column from Python lists.
    lists = pl.Series(list(map(_SEPARATOR.join, by_row.values()))).str.split(_SEPARATOR)
    positions = np.full(height, len(by_row), np.uint32)
    positions[list(by_row)] = np.arange(len(by_row))
    return lists.append(_NOTHING).gather(positions)
