from typing import Annotated

import typer

from stream.errors import TracksideError
from trackside.options import COLLECT, ModelName

app = typer.Typer()


@app.command(rich_help_panel=COLLECT)
def consume(
    model: ModelName = None,
    until_idle: Annotated[
        bool, typer.Option("--until-idle", help="End once the whole topic is stored.")
    ] = False,
    watch: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help="Use --model for this watch only. Every watch is still stored."
        ),
    ] = None,
) -> None:
    """Daemon: label the posts in Kafka and store them. Run as many as there are partitions."""
    from consumers import loop
    from trackside import daemon, wiring

    settings = wiring.start()
    broker = settings.broker()
    if broker is None:
        raise TracksideError("consume reads from Kafka. Set TRACKSIDE_KAFKA to its host:port.")
    chosen = settings.watch(watch) if watch else None
    models = {
        each: model if chosen in (None, each) else None for each in settings.all_watches().values()
    }
    with (
        daemon.daemon(settings, "consume") as life,
        wiring.pipeline(settings, models, life) as pipeline,
    ):
        totals = loop.consume(broker, pipeline, life, until_idle=until_idle)
        print(", ".join(f"{name} {count:,}" for name, count in totals.items()))
