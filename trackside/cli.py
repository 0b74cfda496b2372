"""The `trackside` command: one subcommand for each module in `trackside.commands`."""

import gc
import importlib
import os
import pkgutil
import sys

import typer

from classifier.errors import ModelError
from stream.errors import TracksideError
from trackside import commands


def build() -> typer.Typer:
    app = typer.Typer(
        help="Monitor what people say about railways and public services.",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
    )
    for module in pkgutil.iter_modules(commands.__path__):
        app.add_typer(importlib.import_module(f"{commands.__name__}.{module.name}").app)
    return app


def main() -> None:
    # Results are UTF-8 wherever they are sent, whatever the locale.
    sys.stdout.reconfigure(encoding="utf-8")  # type: ignore[union-attr]
    # Batches are small: threads of the numeric libraries would only spin against PostgreSQL.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("POLARS_MAX_THREADS", "1")
    # A batch is many short-lived objects with no cycles, which the collector would scan often.
    gc.set_threshold(100_000)
    # The thread that stores a batch needs only moments of Python, and should not queue for them.
    sys.setswitchinterval(0.0005)
    try:
        build()(prog_name="trackside")
    except (TracksideError, ModelError, OSError) as error:
        sys.exit(f"error: {' '.join(str(error).split())}")
