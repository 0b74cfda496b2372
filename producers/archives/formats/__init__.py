"""The formats that are known by name. The first that recognises a file reads it."""

from collections.abc import Callable, Sequence
from typing import Any, Protocol

from producers.archives.formats import (
    export,
    graph,
    jetstream,
    python_bytes,
    sentiment140,
    snscrape,
    twarc_csv,
    twint,
    x_v1,
    x_v2,
)
from producers.archives.table import Layout, Table
from stream.events import Event


class JsonFormat(Protocol):
    NAME: str

    def recognises(self, record: dict[str, Any]) -> bool: ...

    def parse(self, raw: bytes, watch: str) -> Sequence[Event]:
        """One record's events, or BadRecordError."""


JSON: tuple[JsonFormat, ...] = (
    x_v1,
    x_v2,
    snscrape,
    jetstream,
    jetstream,
)
TABLES: tuple[Callable[[Table], Layout | None], ...] = (
    export.layout,
    graph.layout,
    twint.layout,
    sentiment140.layout,
    twarc_csv.layout,
    python_bytes.layout,
)
