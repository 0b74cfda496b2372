from pathlib import Path
from typing import Annotated

import typer

from trackside import reporting
from trackside.options import READ, Demo, WatchName

app = typer.Typer()


@app.command(rich_help_panel=READ)
def report(
    watch: WatchName = "railway",
    days: Annotated[
        int, typer.Option(min=1, max=3660, help="How many days, where --from is not given.")
    ] = 7,
    first: reporting.FirstDay = None,
    last: reporting.LastDay = None,
    out: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="By default brief-WATCH-DATE.html; - for stdout."),
    ] = None,
    demo: Demo = False,
) -> None:
    """Write an HTML brief on a period, by default the newest week, against the one before."""
    from urllib.parse import quote

    from monitor.periods import DAY, Period
    from trackside import wiring

    settings = wiring.start(demo=demo)
    with wiring.database(settings) as database:
        stored = reporting.stored_watch(database, settings, watch)
        period = Period.between(stored, first and first.date(), last and last.date())
        if first is None:
            period = Period(period.end - days * DAY, period.end)
        out = out or Path(f"brief-{quote(watch, '')}-{period.end - DAY:%Y-%m-%d}.html")
        reporting.write_brief(database, settings, stored, period, out)
    if str(out) != "-":
        print(out)
