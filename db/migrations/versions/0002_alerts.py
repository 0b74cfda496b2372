"""Alerts and their outbox."""

from db.migrations import run_sql

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    run_sql("0002_alerts.sql")
    run_sql("0002_monitor.sql")
