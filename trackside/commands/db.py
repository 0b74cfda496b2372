import sys
from typing import TYPE_CHECKING, Annotated
from urllib.parse import parse_qsl, quote, urlencode, urlsplit

import typer

from stream.errors import TracksideError
from trackside.options import OPERATE

if TYPE_CHECKING:
    from db.cluster import Cluster
    from trackside.settings import Settings

app = typer.Typer()
db = typer.Typer(help="Open the database to psql, Metabase and the like.", no_args_is_help=True)
app.add_typer(db, name="db", rich_help_panel=OPERATE)


@db.command()
def start() -> None:
    """Keep the private database up, on a loopback port with passwords."""
    from trackside import wiring

    settings = wiring.start()
    cluster = _private_cluster(settings)
    with wiring.database(settings):
        port = cluster.start(settings.database_port)
    print(f"The database is up on 127.0.0.1:{port}. See `trackside db url`.", file=sys.stderr)


@db.command()
def stop() -> None:
    """Close that port. The database stops once no command is using it."""
    from trackside import wiring

    _private_cluster(wiring.start()).stop()
    print("The database's port is closed.", file=sys.stderr)


@db.command()
def url(
    analyst: Annotated[
        bool, typer.Option("--analyst", help="For the read-only role that sees masked posts.")
    ] = False,
    demo: Annotated[bool, typer.Option("--demo", help="For the demo's database.")] = False,
) -> None:
    """Print the database's URL, with its password."""
    from trackside import wiring

    settings = wiring.start()
    if settings.database_url and not demo:
        owner = settings.database_url.get_secret_value()
        secret = settings.analyst_password
        password = secret.get_secret_value() if secret else None
    else:
        from db.cluster import Cluster

        cluster = Cluster(settings.home)
        if not (found := cluster.loopback_url("demo" if demo else settings.database_name)):
            raise TracksideError("The database's port is closed. Run `trackside db start` first.")
        owner, password = found, cluster.analyst_password
    print(_as_analyst(owner, password) if analyst else owner)


def _private_cluster(settings: "Settings") -> "Cluster":
    from db.cluster import Cluster

    if settings.database_url:
        raise TracksideError(
            "TRACKSIDE_DATABASE_URL names a server that Trackside does not run. "
            "Unset it to start or stop the private database."
        )
    return Cluster(settings.home)


def _as_analyst(owner_url: str, password: str | None) -> str:
    if password is None:
        raise TracksideError("The analyst role has no password. Set TRACKSIDE_ANALYST_PASSWORD.")
    parts = urlsplit(owner_url)
    host = parts.netloc.rpartition("@")[2]
    # libpq also takes the owner's name and password from the query.
    query = [pair for pair in parse_qsl(parts.query) if pair[0] not in ("user", "password")]
    return parts._replace(
        netloc=f"trackside_analyst:{quote(password, safe='')}@{host}",
        query=urlencode(query, safe="/", quote_via=quote),
    ).geturl()
