"""Options of `train`, `evaluate` and `compare`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from classifier.custom.interface import Options

_LABELS = "Reading labels"
_RECIPES = "Recipe settings"

File = Annotated[str, typer.Argument(help="Posts with a column of labels, as `replay` reads them.")]
Target = Annotated[str, typer.Option(metavar="COLUMN", help="The column with the labels.")]
Test = Annotated[str | None, typer.Option(metavar="FILE", help="Posts to be scored on.")]
Results = Annotated[
    Path | None, typer.Option(metavar="DIR", help="Also write JSON and a page into this folder.")
]
Name = Annotated[
    str | None,
    typer.Option(
        metavar="TASK",
        help="What the labels are called, if not as their column.",
        rich_help_panel=_LABELS,
    ),
]
Map = Annotated[
    list[str] | None,
    typer.Option(
        "--map",
        metavar="OLD=NEW",
        help="Rename or merge a label; OLD= leaves it out. Repeatable.",
        rich_help_panel=_LABELS,
    ),
]
Separator = Annotated[
    str | None,
    typer.Option(
        metavar="MARK", help="What stands between a post's labels.", rich_help_panel=_LABELS
    ),
]
With = Annotated[
    list[str] | None,
    typer.Option("--with", metavar="STEP", help="Add a cleaning step.", rich_help_panel=_RECIPES),
]
Without = Annotated[
    list[str] | None,
    typer.Option(metavar="STEP", help="Leave out a cleaning step.", rich_help_panel=_RECIPES),
]
Vectors = Annotated[
    list[str] | None,
    typer.Option(
        metavar="FILE|NAME",
        help="bilstm: a GloVe-format file or a Hugging Face model. Repeat to stack.",
        rich_help_panel=_RECIPES,
    ),
]
Base = Annotated[
    str | None,
    typer.Option(
        metavar="NAME",
        help="encoder: the Hugging Face model to start from.",
        rich_help_panel=_RECIPES,
    ),
]
Epochs = Annotated[
    int | None,
    typer.Option(min=1, help="Networks: passes over the posts.", rich_help_panel=_RECIPES),
]


def recipe_options(
    with_: With, without: Without, vectors: Vectors, base: Base, epochs: Epochs
) -> Options:
    from classifier.custom.interface import Options

    cleaning = dict.fromkeys(with_ or (), True) | dict.fromkeys(without or (), False)
    if cleaning:
        from classifier.recipes.cleaning import check_steps

        check_steps(cleaning)
    return Options(cleaning, tuple(vectors or ()), base, epochs)
