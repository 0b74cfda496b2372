"""What `report`, `export` and `demo` share."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import IO, TYPE_CHECKING, Annotated

import typer

from stream.errors import TracksideError

if TYPE_CHECKING:
    from db.connection import Database
    from db.figures import WatchState
    from monitor.periods import Period
    from trackside.settings import Settings

FirstDay = Annotated[
    datetime | None,
    typer.Option("--from", formats=["%Y-%m-%d"], metavar="DATE", help="The first day: 2026-03-09."),
]
LastDay = Annotated[
    datetime | None,
    typer.Option("--to", formats=["%Y-%m-%d"], metavar="DATE", help="The last day, included."),
]


def stored_watch(database: Database, settings: Settings, name: str) -> WatchState:
    from db import figures
    from db.reading import snapshot

    with snapshot(database) as reading:
        stored = figures.watches(reading)
    filled = [each.name for each in stored.values() if each.last_hour or each.has_undated]
    if name in filled:
        return stored[name]
    settings.watch(name)
    advice = f"Pass --watch {' or '.join(filled)}." if filled else "Try `trackside replay FILE`."
    raise TracksideError(f"The watch {name} has no posts. {advice}")


def write_brief(
    database: Database, settings: Settings, watch: WatchState, period: Period, out: Path
) -> None:
    from classifier.entities.gazetteer import read_stations
    from db.reading import snapshot
    from monitor import brief, rendering

    templates = rendering.environment(read_stations(settings.stations_file))
    with snapshot(database) as reading:
        html = brief.render(reading, templates, watch, period)
    with output(out) as file:
        file.write(html.encode())


@contextmanager
def output(path: Path) -> Iterator[IO[bytes]]:
    """`-` is standard output. A file is replaced only once the new one is whole."""
    if str(path) == "-":
        yield sys.stdout.buffer
    elif path.exists() and not path.is_file():  # a pipe or a device
        with path.open("wb") as file:
            yield file
    else:
        path = path.resolve()
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = path.with_name(f"{path.name}.part")
        try:
            with draft.open("wb") as file:
                yield file
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
