"""Alerts, as the dashboard and the brief show them."""

from datetime import datetime
from typing import NamedTuple

from db.reading import Snapshot
from db.search import Key
from db.selection import Selection
from db.statements import statements


class Alert(NamedTuple):
    alert_id: int
    watch: str
    kind: str
    subject: str
    started_at: datetime
    ended_at: datetime | None
    summary: str
    dimension: str
    key: str | None
    topic: str | None
    words: list[str]


_SQL = statements("alert_pages", alert=", ".join(Alert._fields))


def incidents(snapshot: Snapshot, selection: Selection, most: int) -> list[Alert]:
    """The surge, chronic and silence alerts that touch the period and topic, newest first."""
    rows = snapshot.execute(_SQL["incidents"], selection.parameters() | {"most": most})
    return [Alert(*row) for row in rows]


def alert(snapshot: Snapshot, alert_id: int) -> Alert | None:
    row = snapshot.execute(_SQL["alert"], {"alert_id": alert_id}).first()
    return Alert(*row) if row else None


def sample_keys(snapshot: Snapshot, alert_id: int) -> list[Key]:
    """The most typical first."""
    rows = snapshot.execute(_SQL["alert_posts"], {"alert_id": alert_id})
    return [(source, post_id) for source, post_id in rows]
