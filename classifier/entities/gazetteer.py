"""The list of stations: the packaged one, extended by a user's file."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from types import MappingProxyType

import polars as pl

from classifier.entities.vocabulary import DATA
from classifier.errors import ModelError


@dataclass(frozen=True)
class Station:
    code: str
    name: str
    zone: str | None
    aliases: tuple[str, ...] = ()


@cache
def read_stations(stations_file: Path | None = None) -> Mapping[str, Station]:
    """Stations by code, read once. A file adds stations and aliases to the packaged list."""
    if stations_file is None:
        return MappingProxyType({station.code: station for station in _read(DATA / "stations.csv")})
    stations = dict(read_stations())
    for new in _read(stations_file):
        old = stations.get(new.code, new)
        aliases = dict.fromkeys((*old.aliases, new.name, *new.aliases))
        aliases.pop(old.name, None)
        stations[new.code] = Station(new.code, old.name, old.zone or new.zone, tuple(aliases))
    return MappingProxyType(stations)


def _read(path: Path) -> list[Station]:
    advice = "Give a CSV with the columns code and name, or GeoJSON with those properties."
    try:
        if path.suffix.lower() in {".json", ".geojson"}:
            rows = [feature["properties"] for feature in json.loads(path.read_bytes())["features"]]
        else:
            table = pl.read_csv(path.read_bytes(), infer_schema=False)
            rows = table.rename(lambda column: column.strip().lower()).to_dicts()
        stations = [
            Station(
                row["code"].strip().upper(),
                row["name"].strip(),
                (row.get("zone") or "").strip(" ?") or None,
                tuple(alias for alias in (row.get("aliases") or "").split("|") if alias),
            )
            for row in rows
            if row["code"] and row["name"]
        ]
    except OSError as error:
        raise ModelError(f"Cannot open the stations file {path}: {error.strerror}.") from error
    except (ValueError, KeyError, TypeError, AttributeError, pl.exceptions.PolarsError) as error:
        raise ModelError(f"{path} is not a list of stations. {advice}") from error
    if not stations:
        raise ModelError(f"{path} holds no stations. {advice}")
    return stations
