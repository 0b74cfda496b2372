from typing import Annotated, Literal

import typer

from trackside.options import OPERATE, Demo

app = typer.Typer()


@app.command(rich_help_panel=OPERATE)
def status(
    watch: Annotated[str | None, typer.Option(metavar="NAME", help="Only this watch.")] = None,
    style: Annotated[Literal["table", "json"], typer.Option("--format")] = "table",
    demo: Demo = False,
) -> None:
    """Show what is stored, the live sources, gaps, rejects, imports and Kafka's backlog."""
    import msgspec

    from db import summaries
    from trackside import daemon, output, wiring

    settings = wiring.start(demo=demo)
    with wiring.database(settings) as database:
        tables = summaries.status(database)
    if watch:
        name = settings.watch(watch).name
        tables = {key: [r for r in rows if r["watch"] == name] for key, rows in tables.items()}
    tables["daemons_on_this_host"] = [
        {"daemon": name, "healthy": healthy} for name, healthy in daemon.health(settings).items()
    ]
    try:
        if broker := settings.broker():
            tables["kafka"] = [{"topic": broker.topic, "backlog": broker.backlog()}]
    finally:  # what the database said is worth showing while Kafka is down
        if style == "json":
            print(msgspec.json.encode(tables).decode())
        else:
            if not tables["watches"]:
                print("The database answers, and holds no posts yet. Try `trackside replay FILE`.")
            output.tables(tables)
