import typer

from trackside.options import COLLECT

app = typer.Typer()


@app.command(rich_help_panel=COLLECT)
def demo() -> None:
    """Replay a made-up sample into a database of its own, and show what the pipeline finds."""
    from pathlib import Path

    from db import summaries
    from producers.replay import replay_path
    from trackside import output, wiring

    settings = wiring.start(demo=True)
    print("The posts below are made up. Their labels and counts are computed now.\n")
    with wiring.database(settings) as database:
        for sample in sorted((Path(__file__).parents[1] / "sample").glob("*.jsonl")):
            watch = settings.watch(sample.stem)
            with wiring.sink(settings, [watch], None) as sink:
                replay_path(sample, watch, sink)
            output.tables(summaries.findings(database, watch.name), f"{watch.name}: ")
    print('Ask your own questions: trackside sql --demo "SELECT * FROM sentiment_daily"')
