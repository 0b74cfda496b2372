import sys
from typing import Annotated

import typer

from trackside import training_options as option
from trackside.file_options import TextColumn
from trackside.options import MODELS, WatchName

app = typer.Typer()


@app.command(rich_help_panel=MODELS)
def compare(
    file: option.File,
    target: option.Target,
    names: Annotated[
        list[str] | None,
        typer.Option(
            "--recipe",
            metavar="R",
            help="Repeatable. By default, all that fit and need no PyTorch.",
        ),
    ] = None,
    test: option.Test = None,
    folds: Annotated[int, typer.Option(min=2, max=100, help="Without --test: how many folds.")] = 5,
    group: Annotated[
        str | None,
        typer.Option(
            metavar="COLUMN", help="Keep posts that share this, such as an event, together."
        ),
    ] = None,
    out: option.Results = None,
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
    """Train several recipes on the same labels, and rank them."""
    from classifier.custom import catalogue
    from classifier.errors import ModelError
    from classifier.evaluation import comparison
    from trackside import labelled_files, score_display, wiring

    settings = wiring.start()
    recipes = [catalogue.recipe(name) for name in dict.fromkeys(names or ())]
    options = option.recipe_options(with_, without, vectors, base, epochs)
    mapping = labelled_files.parse_renames(renames)
    reading = labelled_files.Reading(
        settings.watch(watch), target, name, mapping, separator, text_column
    )
    examples = reading.read(file, group=group)
    examples.check_trainable()
    for recipe in recipes:
        recipe.check(examples)
    if test:
        tested = reading.read(test, like=examples.head)
        splits = [(labelled_files.apart_from(tested, examples), tested)]
        method = f"Trained on {file}, scored on {test}"
    else:
        splits = comparison.cross_validation(examples, folds)
        method = f"{len(splits)}-fold cross-validation of {file}" + (
            f", by {group}" if group else ""
        )

    results, skipped = [], {}
    for recipe in recipes or catalogue.quick(examples):
        print(f"Training {recipe.name}", file=sys.stderr)
        try:
            results.append(comparison.run(recipe, splits, options))
        except ModelError as error:
            skipped[recipe.name] = str(error)
            print(f"{recipe.name} did not run: {error}", file=sys.stderr)
    if not results:
        raise ModelError(f"No recipe ran. {next(iter(skipped.values()))}")
    results = comparison.ranked(results)
    score_display.ranking(results, method)
    score_display.write(out, "comparison", method=method, results=results, skipped=skipped)
