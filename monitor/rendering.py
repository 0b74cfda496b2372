"""The templates that the dashboard and the brief share, and how they write numbers and names."""

from collections.abc import Mapping
from datetime import timedelta

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined

from classifier.domains import HEADS
from classifier.entities.gazetteer import Station
from stream.watch import Watch

# The heading of each kind of key, in the order in which they are shown.
KINDS = {"train": "Trains", "station": "Stations", "place": "Regions", "utility": "Utilities"}
_LANGUAGES = {
    "en": "English",
    "hi": "Hindi",
    "hi-Latn": "Hindi in Latin letters",
    "mr": "Marathi",
    "sw": "Swahili",
    "ar": "Arabic",
    "und": "Unknown",
}
_UNITS = (
    ("years", 365 * 86_400),
    ("months", 61 * 43_200),
    ("days", 86_400),
    ("h", 3_600),
    ("min", 60),
)


def environment(stations: Mapping[str, Station], *packages: str) -> Environment:
    """Escapes everything that it is given."""

    def name(key: str, kind: str) -> str:
        if kind == "station" and key in stations:
            return f"{stations[key].name} ({key})"
        if kind == "lang":
            return _LANGUAGES.get(key, key)
        return key.capitalize() if kind in ("topic", "intent", "sentiment") else key

    made = Environment(
        loader=ChoiceLoader(
            [*map(PackageLoader, (*packages, "monitor")), PackageLoader("monitor", "static")]
        ),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    made.globals["KINDS"] = KINDS
    made.filters |= {
        "name": name,
        "compact": lambda count: f"{count / 1000:g}k" if count >= 1000 else count,
        "number": "{:,}".format,
        "percent": "{:.0%}".format,
        "counting": counting,
        "signed": signed,
        "duration": duration,
    }
    return made


def topics_of(watch: Watch) -> list[str]:
    heads = HEADS[watch.topics]
    return sorted(label for head in heads if head.name == "topics" for label in head.classes)


def counting(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def signed(value: float | None) -> str:
    if value is None:
        return "–"
    return f"{value:+.2f}".replace("-", "−") if round(value, 2) else "0.00"


def duration(length: timedelta) -> str:
    seconds = max(int(length.total_seconds()), 0)
    for unit, size in _UNITS:
        if seconds >= size * (1 if unit == "min" else 2):
            return f"{seconds // size} {unit}"
    return f"{seconds} s"
