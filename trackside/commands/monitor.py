from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

import typer

from trackside.options import OPERATE

if TYPE_CHECKING:
    from db.connection import Database
    from monitor.alerts.delivery import Channel
    from monitor.alerts.monitor import Monitor
    from trackside.settings import Settings

app = typer.Typer()


@app.command(rich_help_panel=OPERATE)
def monitor(
    once: Annotated[
        bool, typer.Option("--once", help="Catch up over what is stored, and end.")
    ] = False,
    watch: Annotated[
        str | None, typer.Option(metavar="NAME", help="Only this watch. By default, all.")
    ] = None,
) -> None:
    """Daemon: raise urgent, surge, chronic and silence alerts, and deliver them."""
    from trackside import daemon, wiring

    settings = wiring.start()
    if watch:
        settings.watch(watch)
    if once:
        with wiring.database(settings) as database:
            raised = catch_up(settings, database, watch)
        print(", ".join(f"{kind} {count:,}" for kind, count in raised.items()))
        return

    from monitor.alerts import loop

    channels = _channels(settings)
    with daemon.daemon(settings, "monitor") as life, wiring.database(settings, life) as database:
        loop.run(_monitor(settings, database, watch), database, channels, life)


def catch_up(settings: Settings, database: Database, watch: str | None = None) -> dict[str, int]:
    """Raise and deliver what the stored posts give. Returns how many alerts are new, by kind."""
    from monitor.alerts import delivery

    channels = _channels(settings)
    delivery.enlist(database, channels, watch)
    judge = _monitor(settings, database, watch)
    judge.catch_up()
    delivery.empty_outbox(database, channels)
    return {kind: judge.raised[kind] for kind in ("urgent", "surge", "chronic", "silence")}


def _monitor(settings: Settings, database: Database, watch: str | None) -> Monitor:
    from monitor.alerts.monitor import Monitor
    from monitor.alerts.sensitivity import SENSITIVITIES

    sensitivity = SENSITIVITIES[settings.alert_sensitivity]
    return Monitor(database, sensitivity, watch=watch, has_consumers=settings.kafka is not None)


def _channels(settings: Settings) -> list[Channel]:
    from monitor.alerts.delivery import channels

    desk = settings.dashboard_url or f"http://{settings.dashboard_host}:{settings.dashboard_port}"
    urls = settings.alert_urls.get_secret_value() if settings.alert_urls else ""
    return channels(urls, desk.rstrip("/"))
