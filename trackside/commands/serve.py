import sys
from typing import Annotated

import typer

from trackside.options import READ, Demo

app = typer.Typer()


@app.command(rich_help_panel=READ)
def serve(
    watch: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="The watch to open on. By default, one that has posts."),
    ] = None,
    demo: Demo = False,
    show_token: Annotated[
        bool, typer.Option("--token", help="Print the token that signs you in, and end.")
    ] = False,
) -> None:
    """Daemon: the dashboard, with its overview, desk and search."""
    from monitor.dashboard.access import Access, kept_token
    from trackside import daemon, wiring

    settings = wiring.start(demo=demo)
    secret, host = settings.dashboard_token, settings.dashboard_host
    token = secret.get_secret_value() if secret else kept_token(settings.home)
    access = Access(token.strip(), host, settings.dashboard_url)
    if show_token:
        print(access.token)
        return
    first_watch = settings.watch(watch).name if watch else None

    with daemon.daemon(settings, "serve") as life:
        from urllib.parse import quote

        from classifier.entities.gazetteer import read_stations
        from monitor.dashboard import markup, server
        from monitor.dashboard.site import Site

        templates = markup.environment(read_stations(settings.stations_file))
        site = Site(access, templates, settings.all_watches(), first_watch, demo)
        with server.listen(host, settings.dashboard_port) as listener:
            address = server.address(listener)
            # Anywhere but at a terminal, this is likely to be kept as a log.
            if sys.stdout.isatty():
                print(f"Open the dashboard: {address}sign-in#token={quote(access.token)}")
            else:
                print(f"The dashboard is at {address}", flush=True)
                print("`trackside serve --token` prints the token that it asks for.", flush=True)
            with server.serving(site, listener) as web, wiring.database(settings, life) as opened:
                site.opened = opened
                server.keep_up(opened, web, life)
