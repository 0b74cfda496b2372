"""Alembic's revisions. Each is named NNNN_topic.py and runs the SQL files named after it."""

from pathlib import Path

FOLDER = Path(__file__).parent


def latest() -> str:
    """The newest revision, found without importing Alembic, which is slow to load."""
    return max(path.name[:4] for path in (FOLDER / "versions").glob("[0-9]*.py"))


def run_sql(name: str) -> None:
    from alembic import op

    script = (FOLDER / "versions" / name).read_text(encoding="utf-8")
    op.get_bind().exec_driver_sql(script, execution_options={"no_parameters": True})
