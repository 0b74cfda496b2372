"""Options that several commands share, and the headings under which `--help` lists commands."""

from typing import Annotated

import typer

COLLECT = "Collect and label"
READ = "Read"
MODELS = "Models"
OPERATE = "Operate"

WatchName = Annotated[
    str, typer.Option("--watch", metavar="NAME", help="railway, services, general or your own.")
]
ModelName = Annotated[
    str | None,
    typer.Option(
        "--model",
        metavar="M",
        help="accurate, fast, a folder or a Hugging Face name. By default, the watch's own.",
    ),
]
Demo = Annotated[bool, typer.Option("--demo", help="Use the database that `demo` filled.")]
