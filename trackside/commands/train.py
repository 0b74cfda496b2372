import sys
from pathlib import Path
from typing import Annotated

import typer

from trackside import training_options as option
from trackside.file_options import TextColumn
from trackside.options import MODELS, WatchName

app = typer.Typer()


@app.command(rich_help_panel=MODELS)
def train(
    target: option.Target,
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder to write the model to.")],
    file: Annotated[str | None, typer.Argument(help="Posts with a column of labels.")] = None,
    recipe_name: Annotated[
        str, typer.Option("--recipe", metavar="R", help="linear, encoder, or see docs/recipes.md.")
    ] = "linear",
    test: option.Test = None,
    corrections: Annotated[
        bool,
        typer.Option("--corrections", help="Learn from the watch's corrected posts, not a file."),
    ] = False,
    watch: WatchName = "railway",
    name: option.Name = None,
    renames: option.Map = None,
    separator: option.Separator = None,
    text_column: TextColumn = None,
    with_: option.With = None,
    without: option.Without = None,
    vectors: option.Vectors = None,
    base: option.Base = None,
    epochs: option.Epochs = None,
) -> None:
    """Train a model on your own labels, for --model or a watch's extra_models."""
    from classifier.custom import catalogue, folder
    from classifier.evaluation import comparison, scores
    from stream.errors import TracksideError
    from trackside import labelled_files, output, score_display, wiring

    if corrections == (file is not None):
        raise TracksideError("Give either a file of labelled posts or --corrections.")
    settings = wiring.start()
    recipe = catalogue.recipe(recipe_name)
    options = option.recipe_options(with_, without, vectors, base, epochs)
    folder.check_free(out)
    mapping = labelled_files.parse_renames(renames)
    reading = labelled_files.Reading(
        settings.watch(watch), target, name, mapping, separator, text_column
    )
    examples = reading.read(file) if file else reading.corrections(settings)
    labelled_files.check_task(examples.head.name)
    recipe.check(examples)
    if lacking := recipe.lacks(examples):
        print(f"{recipe.name} runs without: {', '.join(lacking)}.", file=sys.stderr)

    tested = reading.read(test, like=examples.head) if test else None
    if tested:
        examples = labelled_files.apart_from(tested, examples)
    model = recipe.fit(examples, options)
    manifest = folder.Manifest(
        recipe=recipe.name,
        task=examples.head.name,
        column=target,
        renames=mapping,
        posts=len(examples),
    )
    folder.save(model, manifest, out)

    output.tables(getattr(model, "tables", {}))
    if tested:
        scored = scores.evaluate(tested, comparison.predict_labels(model, tested))
        score_display.evaluation(scored, f"On {test}")
    elif file and not recipe.neural and (split := comparison.seventy_thirty(examples)):
        scored = comparison.run(recipe, [split], options).evaluation
        score_display.evaluation(scored, "On 30% of the posts, by a model of the other 70%")
    print(f"trained {recipe.name} for {examples.head.name} on {len(examples):,} posts: {out}")
