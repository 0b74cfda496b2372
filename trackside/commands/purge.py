from typing import Annotated

import typer

from stream.errors import TracksideError
from trackside.options import OPERATE

app = typer.Typer()


@app.command(rich_help_panel=OPERATE)
def purge(
    post_ids: Annotated[
        list[str] | None, typer.Option("--id", help="Erase this post. Repeatable.")
    ] = None,
    authors: Annotated[
        list[str] | None,
        typer.Option("--author", help="Erase all by this handle or author id. Repeatable."),
    ] = None,
    import_id: Annotated[
        str | None, typer.Option("--import", help="Undo this import; `status` lists them.")
    ] = None,
    expired: Annotated[
        bool, typer.Option("--expired", help="Apply TRACKSIDE_RETENTION_DAYS now.")
    ] = False,
    source: Annotated[str | None, typer.Option(help="Only at this source, such as x.")] = None,
    watch: Annotated[str | None, typer.Option(help="Only in this watch.")] = None,
) -> None:
    """Erase posts for good, by id or author; or undo an import."""
    from db import erasure, retention
    from trackside import wiring

    names = [*(post_ids or ()), *(authors or ())]
    if [bool(names), bool(import_id), expired].count(True) != 1:
        raise TracksideError("Say what to remove: --id or --author, or --import, or --expired.")
    if not all(name.strip("@ ") for name in names):
        raise TracksideError("An --id or --author is empty.")
    if (source and not names) or (watch and expired):
        raise TracksideError("--source goes with --id and --author; --expired covers every watch.")
    settings = wiring.start()
    watch = watch and settings.watch(watch).name
    with wiring.database(settings) as database:
        if import_id:
            removed = erasure.undo_import(database, import_id, watch)
        elif names:
            removed = erasure.erase(
                database, post_ids or (), authors or (), source=source, watch=watch
            )
        elif days := settings.retention_days:
            removed = sum(iter(lambda: retention.retire_some(database, days), 0))
        else:
            raise TracksideError("--expired needs TRACKSIDE_RETENTION_DAYS.")
    print(f"removed {removed:,} posts")
