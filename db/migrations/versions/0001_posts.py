"""Posts, their rollups, and the views over them."""

from db.migrations import run_sql

revision = "0001"
down_revision = None


def upgrade() -> None:
    for part in ("tables", "rollups", "views", "analyst"):
        run_sql(f"0001_{part}.sql")
