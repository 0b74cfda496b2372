import logging
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from stream.errors import TracksideError
from trackside.options import COLLECT, ModelName

if TYPE_CHECKING:
    from producers.outlet import Outlet
    from stream.watch import Watch
    from trackside.settings import Settings

log = logging.getLogger(__name__)
app = typer.Typer()
listen = typer.Typer(help="Daemon: follow the watches' terms live.", no_args_is_help=True)
app.add_typer(listen, name="listen", rich_help_panel=COLLECT)

WatchNames = Annotated[
    list[str] | None,
    typer.Option(
        "--watch", metavar="NAME", help="Repeat it for several. By default, every watch with terms."
    ),
]


@listen.command()
def x(
    watch: WatchNames = None,
    poll: Annotated[
        bool, typer.Option("--poll", help="Search every few seconds, and open no stream.")
    ] = False,
    model: ModelName = None,
) -> None:
    """Follow X. Needs TRACKSIDE_X_BEARER_TOKEN, and X bills each post."""
    from producers.x import listener
    from producers.x.api import Api
    from producers.x.ledger import Ledger
    from trackside import wiring

    settings = wiring.start()
    if settings.x_bearer_token is None:
        raise TracksideError(
            "X needs a token. Set TRACKSIDE_X_BEARER_TOKEN, or try `listen bluesky`, "
            "which needs none."
        )
    token = settings.x_bearer_token.get_secret_value()

    def follow(outlet: "Outlet", folder: Path) -> None:
        api = Api(token, settings.x_url, settings.x_reposts, outlet.life, outlet.clock)
        listener.listen(api, Ledger(folder, settings.x_daily_cap), outlet, poll=poll)

    _run(settings, "x", watch, model, follow)


@listen.command()
def bluesky(watch: WatchNames = None, model: ModelName = None) -> None:
    """Follow Bluesky, which is free and needs no key."""
    from producers.bluesky import listener
    from trackside import wiring

    settings = wiring.start()
    _run(settings, "bluesky", watch, model, partial(listener.listen, settings.bluesky_url))


def _run(
    settings: "Settings",
    source: str,
    names: list[str] | None,
    model: str | None,
    follow: Callable[["Outlet", Path], None],
) -> None:
    from producers.outlet import Outlet
    from producers.state import claim
    from trackside import daemon, wiring

    watches, folder = _watches(settings, names), settings.home / "state"
    with (
        daemon.daemon(settings, f"listen-{source}") as life,
        claim(folder, source),
        wiring.sink(settings, watches, model, life) as sink,
    ):
        log.info("Following %s on %s", ", ".join(watch.name for watch in watches), source)
        follow(Outlet(source, watches, sink, life), folder)


def _watches(settings: "Settings", names: list[str] | None) -> list["Watch"]:
    named = [settings.watch(name) for name in dict.fromkeys(names or settings.all_watches())]
    with_terms = [watch for watch in named if watch.hashtags or watch.accounts or watch.phrases]
    if not with_terms or (names and with_terms != named):
        bare = next(watch for watch in named if watch not in with_terms)
        raise TracksideError(
            f"The watch {bare.name} has nothing to follow. "
            "Give it hashtags, accounts or phrases in the config file."
        )
    return with_terms
