"""Runs every finder over a batch and gathers what they find into columns."""

from pathlib import Path

import numpy as np
import polars as pl

from classifier.entities.automated import find_automated
from classifier.entities.coaches import Coaches
from classifier.entities.contacts import find_contacts
from classifier.entities.digits import Digits
from classifier.entities.gazetteer import read_stations
from classifier.entities.language import Languages
from classifier.entities.stations import Stations
from classifier.entities.tanzania import Names
from classifier.entities.trains import find_trains
from classifier.entities.vocabulary import Vocabulary
from classifier.entities.words import Findings

_LISTS = ("trains", "stations", "coaches", "pnrs", "phones", "places", "utilities")
_NOTHING = pl.Series([[]], dtype=pl.List(pl.String))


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
        digits = Digits(words)
        found = {name: finder.find(words) for name, finder in self._finders.items()}
        found |= find_contacts(digits, railway=self._railway)
        if self._railway and (trains := find_trains(digits)):
            found["trains"] = trains
        lists = [_column(found.get(name), len(texts)).alias(name) for name in _LISTS]
        return pl.DataFrame([self._languages.find(words, texts), *lists, find_automated(texts)])


def _column(found: Findings | None, height: int) -> pl.Series:
    if found is None or not len(found.rows):
        return _NOTHING.new_from_index(0, height)
    _, firsts = np.unique(found.rows * len(found.names) + found.choices, return_index=True)
    firsts.sort()
    named = pl.DataFrame({"row": found.rows[firsts], "": found.names.gather(found.choices[firsts])})
    lists = named.group_by("row", maintain_order=True).all()
    positions = np.full(height, lists.height, np.uint32)
    positions[lists["row"].to_numpy()] = np.arange(lists.height)
    return lists[""].append(_NOTHING).gather(positions)
