"""Builds the parts that commands need from the settings. Heavy libraries load on first use."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, nullcontext
from pathlib import Path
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


def start(*, demo: bool = False) -> Settings:
    """Every command's first step: read the settings and set up the logs."""
    settings = read_settings()
    logs.configure(settings.log_level, settings.log_format)
    return settings.for_demo() if demo else settings


def labeller(settings: Settings, watch: Watch, model: str | None) -> Labeller:
    from classifier.loading import load

    return load(
        model or watch.model,
        watch.topics,
        stations_file=settings.stations_file,
        extra_models=[Path(folder) for folder in watch.extra_models],
    )


@contextmanager
def database(
    settings: Settings, life: Life | None = None, watches: Sequence[Watch] = ()
) -> Iterator[Database]:
    """The migrated database. A daemon passes its `life`, and then waits for one that is down.

    A command that stores posts passes their `watches`. One that only reads passes none, so that
    running it without the config file changes nothing.
    """
    from db.cluster import Cluster
    from db.connection import Database
    from db.schema import prepare, record_watches
    from stream.patience import patiently

    with ExitStack() as stack:
        if settings.database_url:
            url = settings.database_url.get_secret_value()
            secret = settings.analyst_password
            analyst_password = secret.get_secret_value() if secret else None
        else:
            cluster = Cluster(settings.home)
            stack.enter_context(cluster.running())
            url, analyst_password = cluster.url(settings.database_name), cluster.analyst_password
        opened = stack.enter_context(Database(url))
        # A migration or a new time zone can take longer than a daemon may otherwise be silent.
        with life.excused() if life else nullcontext():
            patiently(lambda: prepare(opened, analyst_password), life)
            patiently(lambda: record_watches(opened, watches), life)
        yield opened


@contextmanager
def pipeline(
    settings: Settings, models: Mapping[Watch, str | None], life: Life | None = None
) -> Iterator[Pipeline]:
    """The label-and-store step for these watches, each with a model or None for its own."""
    from consumers.pipeline import Pipeline

    labellers = {watch: labeller(settings, watch, model) for watch, model in models.items()}
    with database(settings, life, list(models)) as opened:
        yield Pipeline(opened, labellers, settings.retention_days)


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
        from consumers.storer import Storer

        models = dict.fromkeys(watches, model)
        with pipeline(settings, models, life) as step, Storer(step, life) as storer:
            yield storer
            if life is None:
                step.settle(storer.totals()["stored"])
