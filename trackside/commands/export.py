import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from trackside import reporting
from trackside.options import READ, Demo, WatchName

app = typer.Typer()


@app.command(rich_help_panel=READ)
def export(
    watch: WatchName = "railway",
    style: Annotated[
        Literal["csv", "jsonl"] | None,
        typer.Option("--format", help="By default CSV, unless --out ends in .jsonl."),
    ] = None,
    out: Annotated[Path, typer.Option(metavar="FILE", help="- is standard output.")] = Path("-"),
    first: reporting.FirstDay = None,
    last: reporting.LastDay = None,
    search: Annotated[
        str, typer.Option(metavar="WORDS", help="Only posts with all of these.")
    ] = "",
    topic: Annotated[str | None, typer.Option(metavar="NAME", help="Only this topic.")] = None,
    sentiment: Annotated[Literal["negative", "neutral", "positive"] | None, typer.Option()] = None,
    unmasked: Annotated[
        bool, typer.Option("--unmasked", help="Keep names, ids, links and phone numbers.")
    ] = False,
    demo: Demo = False,
) -> None:
    """Write posts and their labels as CSV or JSON lines, masked unless you say otherwise."""
    from db.selection import Selection
    from monitor import export as exporting
    from monitor.periods import Period
    from monitor.rendering import counting, topics_of
    from monitor.timeline import within
    from stream.errors import TracksideError
    from trackside import wiring

    settings = wiring.start(demo=demo)
    if topic and topic not in (topics := topics_of(settings.watch(watch))):
        raise TracksideError(
            f"There is no topic {topic!r}. {watch} has {', '.join(topics) or 'none'}."
        )
    style = style or ("jsonl" if out.suffix.lower() in (".jsonl", ".ndjson") else "csv")
    selection = Selection(watch, undated=True, query=search, topic=topic, sentiment=sentiment)
    with wiring.database(settings) as database:
        stored = reporting.stored_watch(database, settings, watch)
        if first or last:
            period = Period.between(stored, first and first.date(), last and last.date())
            selection = within(selection, period)
        with reporting.output(out) as file:
            posts = sum(exporting.write(database, selection, style, file, masked=not unmasked))
    print(f"Exported {counting(posts, 'post')}, {'un' if unmasked else ''}masked.", file=sys.stderr)
