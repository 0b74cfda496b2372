"""Writes results as JSON, and as one page that loads nothing and runs no script."""

from pathlib import Path
from typing import Any

import msgspec
from jinja2 import Environment, PackageLoader, StrictUndefined

NAMES = {
    "accuracy": "accuracy",
    "macro_f1": "macro-F1",
    "weighted_f1": "weighted F1",
    "macro_recall": "macro-recall",
    "micro_f1": "micro-F1",
    "jaccard": "Jaccard",
}


def write(folder: Path, name: str, **content: Any) -> list[Path]:
    """Write NAME.json and, from the template of that name, NAME.html."""
    pages = Environment(
        loader=PackageLoader(__package__), autoescape=True, undefined=StrictUndefined
    )
    folder.mkdir(parents=True, exist_ok=True)
    data, page = folder / f"{name}.json", folder / f"{name}.html"
    data.write_bytes(msgspec.json.format(msgspec.json.encode(content)))
    page.write_text(pages.get_template(page.name).render(content, names=NAMES), "utf-8")
    return [data, page]
