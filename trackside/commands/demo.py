import typer

from trackside.options import COLLECT

app = typer.Typer()


@app.command(rich_help_panel=COLLECT)
def demo() -> None:
    """Replay a made-up sample into a database of its own, and show what the pipeline finds."""
    from pathlib import Path

    from db import alert_pages, summaries
    from db.reading import snapshot
    from db.selection import Selection
    from monitor.periods import Period
    from producers.replay import replay_path
    from trackside import output, reporting, wiring
    from trackside.commands.monitor import catch_up

    settings = wiring.start(demo=True)
    print("The posts below are made up. Their labels, counts and alerts are computed now.\n")
    briefs = []
    with wiring.database(settings) as database:
        for sample in sorted((Path(__file__).parents[1] / "sample").glob("*.jsonl")):
            watch = settings.watch(sample.stem)
            with wiring.sink(settings, [watch], None) as sink:
                replay_path(sample, watch, sink)
            catch_up(settings, database, watch.name)
            with snapshot(database) as reading:
                alerts = alert_pages.incidents(reading, Selection(watch.name), most=10)
            found = summaries.findings(database, watch.name)
            found["alerts"] = [
                {
                    "kind": each.kind,
                    "subject": each.subject,
                    "why": each.summary,
                    "words": each.words,
                }
                for each in alerts
            ]
            output.tables(found, f"{watch.name}: ")

            stored = reporting.stored_watch(database, settings, watch.name)
            briefs.append(settings.home / "demo" / f"brief-{watch.name}.html")
            week = Period.last_days(stored, 7)
            reporting.write_brief(database, settings, stored, week, briefs[-1])
    print("Read the weekly briefs:", *(brief.as_uri() for brief in briefs), sep="\n  ")
    print("Open the dashboard:\n  trackside serve --demo")
    print('Ask your own questions:\n  trackside sql --demo "SELECT * FROM sentiment_daily"')
