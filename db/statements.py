"""The named statements in db/sql/. Each starts with a line `-- name: what_it_does`."""

import re
from pathlib import Path

from sqlalchemy import TextClause, text


def statements(topic: str, **fragments: str) -> dict[str, TextClause]:
    """Those of db/sql/TOPIC.sql, with each `{fragment}` filled in. Values are `:parameters`."""
    script = (Path(__file__).parent / "sql" / f"{topic}.sql").read_text(encoding="utf-8")
    for name, fragment in fragments.items():
        script = script.replace(f"{{{name}}}", fragment)
    _, *parts = re.split(r"^-- name: (\w+)\n", script, flags=re.MULTILINE)
    return {name: text(body) for name, body in zip(parts[::2], parts[1::2], strict=True)}
