import sys
from typing import Annotated, Literal

import typer

from trackside import file_options as file
from trackside.options import COLLECT, ModelName, WatchName

app = typer.Typer()


@app.command(rich_help_panel=COLLECT)
def classify(
    files: Annotated[
        list[str],
        typer.Argument(metavar="FILE|-", help="Whatever `replay` reads, or one post a line."),
    ],
    watch_name: WatchName = "railway",
    model: ModelName = None,
    style: Annotated[
        Literal["jsonl", "csv", "table"],
        typer.Option("--format", help="One JSON object, CSV row or table row a post, in order."),
    ] = "jsonl",
    text_column: file.TextColumn = None,
    id_column: file.IdColumn = None,
    author_column: file.AuthorColumn = None,
    encoding: file.Encoding = None,
) -> None:
    """Label a file's posts, with no database."""
    from producers.archives.options import Options
    from producers.archives.reading import open_archives
    from trackside import classify_output, wiring

    settings = wiring.start()
    watch = settings.watch(watch_name)
    labeller = wiring.labeller(settings, watch, model)
    if "-" in files and sys.stdin.isatty():
        print("Type one post a line, then press Ctrl-D.", file=sys.stderr)
    columns = file.given(text=text_column, id=id_column, author=author_column)
    options = Options(columns, encoding=encoding, to_store=False)
    with open_archives(files, watch, options) as archives:
        classify_output.WRITERS[style](classify_output.labelled(archives, watch, labeller))
