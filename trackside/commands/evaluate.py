from typing import Annotated

import typer

from trackside import training_options as option
from trackside.file_options import TextColumn
from trackside.options import MODELS, ModelName, WatchName

app = typer.Typer()


@app.command(rich_help_panel=MODELS)
def evaluate(
    file: option.File,
    target: Annotated[
        str | None,
        typer.Option(
            metavar="COLUMN",
            help="The true labels' column. By default, a trained model's own, or sentiment.",
        ),
    ] = None,
    model: ModelName = None,
    watch_name: WatchName = "railway",
    out: option.Results = None,
    name: option.Name = None,
    renames: option.Map = None,
    separator: option.Separator = None,
    text_column: TextColumn = None,
) -> None:
    """Score a model against known labels: accuracy, precision, recall, F1 and their intervals."""
    from classifier.evaluation import labellers
    from trackside import labelled_files, score_display, wiring

    settings = wiring.start()
    watch = settings.watch(watch_name)
    labeller = wiring.labeller(settings, watch, model)
    task = labellers.choose_task(labeller, model or watch.model, target, name)
    mapping = task.renames | labelled_files.parse_renames(renames)
    reading = labelled_files.Reading(watch, task.column, None, mapping, separator, text_column)
    scored = labellers.score(labeller, reading.read(file, like=task.head))
    score_display.evaluation(scored, f"{scored.task} by {labeller.name}, {scored.posts:,} posts")
    score_display.write(out, "evaluation", model=labeller.name, file=file, evaluation=scored)
