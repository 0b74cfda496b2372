"""Options of the commands that read files of posts."""

from typing import Annotated, Any, Literal

import typer

_PANEL = "Where a file does not say"


def _column(role: str, what: str) -> Any:
    return typer.Option(
        f"--{role}-column",
        metavar="NAME",
        help=f"The name or number of the column with {what}.",
        rich_help_panel=_PANEL,
    )


TextColumn = Annotated[str | None, _column("text", "the text")]
IdColumn = Annotated[str | None, _column("id", "the post's id")]
TimeColumn = Annotated[str | None, _column("time", "the time")]
AuthorColumn = Annotated[str | None, _column("author", "the author")]
Timezone = Annotated[
    str | None,
    typer.Option(
        metavar="ZONE",
        help="The zone of times without an offset. By default, the watch's.",
        rich_help_panel=_PANEL,
    ),
]
DateOrder = Annotated[
    Literal["day-first", "month-first"] | None,
    typer.Option(help="How to read 03/04/2024.", rich_help_panel=_PANEL),
]
Encoding = Annotated[
    str | None,
    typer.Option(
        metavar="NAME",
        help="For text that is not UTF-8, UTF-16 or Windows-1252, such as cp1256.",
        rich_help_panel=_PANEL,
    ),
]


def given(**columns: str | None) -> dict[str, str]:
    return {role: name for role, name in columns.items() if name is not None}
