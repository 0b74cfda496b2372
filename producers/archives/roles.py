"""Chooses a table's columns: those that the user or the format names, then the usual ones."""

from collections.abc import Sequence

from producers.archives import columns, identity, platforms
from producers.archives.files import NotPostsError
from producers.archives.table import Table
from producers.archives.times import CLOCK, Clock

_MAX_LISTED = 40
_FLAGS = {"true", "false", "1", "0", "yes", "no", "t", "f", "1.0", "0.0"}


def choose(
    name: str, table: Table, sample: Sequence[Sequence[str]], given: dict[str, str]
) -> dict[str, int]:
    """From role to column number."""
    header, roles = table.header, dict[str, int]()
    listed = ", ".join(one.strip()[:40] for one in header[:_MAX_LISTED] if one.strip())
    for role, wanted in given.items():
        if (column := columns.named(header, wanted)) is None:
            raise NotPostsError(f"{name} has no column {wanted!r}. Its columns are: {listed}.")
        roles[role] = column
    text = roles.get("text", columns.text_column(header, sample))
    if text is None:
        raise NotPostsError(
            f"No column of {name} is clearly the text. Its columns are: {listed}. "
            "Name one with --text-column."
        )
    roles["text"] = text
    for role in [role for role in columns.USUAL if role not in roles]:
        free = [c for c in columns.candidates(header, role, text) if c not in roles.values()]
        if role == "url":
            free += _columns_of_links(header, sample)
        cells = {c: [row[c].strip() for row in sample if row[c].strip()] for c in free}
        fitting = [column for column in free if _fits(role, cells[column])]
        # A column that starts empty may fill later, but one that has values now is surer.
        if fitting:
            roles[role] = max(fitting, key=lambda column: _merit(role, cells[column]))
    if "time" not in roles or any(CLOCK.search(row[roles["time"]]) for row in sample):
        roles.pop("clock", None)
    return roles


def _columns_of_links(header: Sequence[str], sample: Sequence[Sequence[str]]) -> list[int]:
    """Scrapers name this column anything, but only it has a link to a post in every row."""
    return [
        column
        for column, name in enumerate(header)
        if sample
        and all(row[column].startswith("http") and _has_id(row[column]) for row in sample[:20])
        and not columns.ANOTHERS.search(columns.key(name))
        and not columns.names_text(name, None)
    ]


def _has_id(link: str) -> bool:
    return platforms.id_in_link(link, platforms.of_link(link) or "") is not None


def _fits(role: str, cells: list[str]) -> bool:
    match role:
        case "clock":
            return any(CLOCK.match(cell) and len(cell) < 20 for cell in cells)
        case "is_repost":
            return all(cell.lower() in _FLAGS for cell in cells)
        case "repost_of" | "reply_to" | "author_id" | "media":
            return not any(cell.startswith(("[", "{")) for cell in cells)
        case "url":
            return not cells or any("/" in cell for cell in cells)
        case "author":
            return not any(cell.startswith("{") and cell.endswith("}") for cell in cells)
    return True


def _merit(role: str, cells: list[str]) -> int:
    """Among columns of equal merit, the one with the more usual name wins."""
    cells = cells[:50]
    if role == "time":
        times = [time for time in map(Clock(order="day-first").read, cells) if time]
        times = times or [time for time in map(Clock(order="month-first").read, cells) if time]
        return bool(times) + any(time.hour or time.minute for time in times)
    if role == "id":
        distinct = len(set(cells)) > len(cells) / 2
        return bool(cells) + (
            distinct and any(map(identity.is_worldwide, map(identity.clean, cells)))
        )
    if role == "url":
        return any(map(platforms.of_link, cells)) + any(map(_has_id, cells))
    return bool(cells)
