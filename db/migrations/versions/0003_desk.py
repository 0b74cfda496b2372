"""The desk's record of its work, and the search index."""

from db.migrations import run_sql

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    run_sql("0003_desk.sql")
