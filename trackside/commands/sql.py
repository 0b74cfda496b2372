from typing import Annotated, Literal

import typer

from trackside.options import READ, Demo

app = typer.Typer()


@app.command(rich_help_panel=READ)
def sql(
    query: Annotated[str, typer.Argument(help="See docs/sql.md for the views.")],
    style: Annotated[Literal["table", "csv", "json"], typer.Option("--format")] = "table",
    analyst: Annotated[bool, typer.Option("--analyst", help="Read the masked views.")] = False,
    write: Annotated[bool, typer.Option("--write", help="Allow changes.")] = False,
    demo: Demo = False,
) -> None:
    """Run a query. It is read-only unless you pass --write."""
    from db import adhoc
    from trackside import output, wiring

    show = {"table": output.write_table, "csv": output.write_csv, "json": output.write_json}[style]
    with (
        wiring.database(wiring.start(demo=demo)) as database,
        adhoc.run(database, query, write=write, as_analyst=analyst) as (columns, batches),
    ):
        if columns:
            show(columns, batches)
