"""Builds the parts that commands need from the settings. Heavy libraries load on first use."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING

from trackside import logs
from trackside.settings import Settings, read_settings

if TYPE_CHECKING:
    from classifier.labeller import Labeller
    from consumers.pipeline import Pipeline
    from db.connection import Database

    from stream.life import Life
    from stream.sink import Sink
    from stream.watch import Watch


def start() -> Settings:
    """Every command's first step: read the settings and set up the logs."""
    settings = read_settings()
    logs.configure(settings.log_level, settings.log_format)
    return settings


def labeller(settings: Settings, watch: Watch, model: str | None) -> Labeller:
    from classifier.loading import load

    return load(model or watch.model, watch.topics, stations_file=settings.stations_file)


@contextmanager
def database(settings: Settings, life: Life | None = None) -> Iterator[Database]:
    """The migrated database. A daemon passes its `life`, and then waits for one that is down."""
    from db.cluster import Cluster
    from db.connection import Database
    from db.schema import prepare

    from stream.patience import patiently

    with ExitStack() as stack:
        if settings.database_url:
            url = settings.database_url.get_secret_value()
            secret = settings.analyst_password
            analyst_password = secret.get_secret_value() if secret else None
        else:
            cluster = Cluster(settings.home)
            stack.enter_context(cluster.running())
            url, analyst_password = cluster.url(), cluster.analyst_password
        opened = stack.enter_context(Database(url))
        patiently(lambda: prepare(opened, analyst_password), life)
        yield opened


def pipeline(
    settings: Settings, opened: Database, watches: Sequence[Watch], model: str | None
) -> Pipeline:
    from consumers.pipeline import Pipeline

    return Pipeline(opened, watches, {w.name: labeller(settings, w, model) for w in watches})


@contextmanager
def sink(
    settings: Settings, watches: Sequence[Watch], model: str | None, life: Life | None = None
) -> Iterator[Sink]:
    """Kafka where a broker is set; otherwise the label-and-store step, in this process."""
    if broker := settings.broker():
        from producers.publisher import Publisher
        from stream.patience import patiently

        patiently(broker.ensure_topic, life)
        with Publisher(broker, life) as publisher:
            yield publisher
    else:
        from consumers.direct import DirectSink

        with (
            database(settings, life) as opened,
            DirectSink(pipeline(settings, opened, watches, model), life) as direct,
        ):
            yield direct
