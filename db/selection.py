"""Which posts a page, a brief or an export is about."""

from dataclasses import asdict, dataclass
from datetime import datetime
from typing import Any, Literal

from sqlalchemy import TextClause

from db import search_terms
from db.statements import statements

# The likeliest to be rare come first.
LABEL_FILTERS = ("author", "train", "station", "place", "utility", "topic", "intent", "sentiment")
_FRAGMENTS = {name: clause.text for name, clause in statements("selection").items()}


@dataclass(frozen=True)
class Selection:
    """None, and an empty `query`, leave a filter open."""

    watch: str
    start: datetime | None = None
    end: datetime | None = None
    dated: bool = True
    undated: bool = False
    query: str = ""
    counted: bool | None = None
    urgent: bool | None = None
    lang: str | None = None
    author: str | None = None
    train: str | None = None
    station: str | None = None
    place: str | None = None
    utility: str | None = None
    topic: str | None = None
    intent: str | None = None
    sentiment: str | None = None
    # Only posts that wait for the desk: the urgent ones, or the other complaints.
    waiting: Literal["urgent", "complaints"] | None = None

    def terms(self) -> list[str]:
        """What the search index holds for every post that matches."""
        labels = (f"{n}:{value}" for n in (*LABEL_FILTERS, "lang") if (value := getattr(self, n)))
        left_out = ["left out"] if self.counted is False else []
        terms = [*search_terms.words(self.query), *labels, *left_out]
        # The desk's whole queue has an index of PostgreSQL's own, which is never behind.
        wants_urgent = self.urgent or (self.waiting == "urgent" and terms)
        return ["is urgent", *terms] if wants_urgent else terms

    def parameters(self) -> dict[str, Any]:
        return asdict(self) | {"patterns": search_terms.patterns(self.query)}


def selecting(topic: str, **own: str) -> dict[str, TextClause]:
    """The statements of a file that uses its `own` fragments and those in db/sql/selection.sql."""
    return statements(topic, **own, **_FRAGMENTS)
