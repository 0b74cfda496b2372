import typer

from stream.errors import TracksideError
from trackside.options import OPERATE

app = typer.Typer()


@app.command(rich_help_panel=OPERATE)
def health() -> None:
    """Exit with 0 if the daemons on this host are making progress."""
    from trackside import daemon, wiring

    daemons = daemon.health(wiring.start())
    if not daemons:
        raise TracksideError("No daemon is running on this host.")
    if hung := [name for name, healthy in daemons.items() if not healthy]:
        raise TracksideError(f"Not making progress: {', '.join(hung)}.")
    print(f"healthy: {', '.join(sorted(daemons))}")
