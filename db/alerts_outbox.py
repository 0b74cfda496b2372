"""What each channel has yet to be sent. A row names an alert, and holds none of its text."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import datetime
from zoneinfo import ZoneInfo

from sqlalchemy import Connection

from db.connection import Database
from db.statements import statements

_SQL = statements("alerts_outbox")


@dataclass(frozen=True)
class Pending:
    alert_id: int
    watch: str
    kind: str
    subject: str
    summary: str
    words: list[str]
    # In the watch's time zone.
    started_at: datetime
    is_late: bool
    is_due: bool
    attempts: int
    waited_seconds: float
    samples: Sequence[str] = ()


class Outbox:
    def __init__(self, connection: Connection, channel: str) -> None:
        self._connection = connection
        self._channel = channel

    def pending(self) -> list[Pending]:
        found = []
        for row in self._connection.execute(_SQL["pending"], {"channel": self._channel}).mappings():
            fields = dict(row)
            fields["started_at"] = row["started_at"].astimezone(ZoneInfo(fields.pop("timezone")))
            found.append(Pending(**fields))
        return found

    def with_samples(self, alerts: Sequence[Pending]) -> list[Pending]:
        """The samples are masked."""
        rows = self._connection.execute(_SQL["samples"], self._naming(alerts))
        texts = {row.alert_id: row.texts for row in rows}
        return [replace(alert, samples=texts.get(alert.alert_id, ())) for alert in alerts]

    def remove(self, alerts: Sequence[Pending]) -> None:
        self._connection.execute(_SQL["remove"], self._naming(alerts))

    def postpone(self, alerts: Sequence[Pending]) -> None:
        self._connection.execute(_SQL["postpone"], self._naming(alerts))

    def _naming(self, alerts: Sequence[Pending]) -> dict[str, object]:
        return {"channel": self._channel, "alert_ids": [alert.alert_id for alert in alerts]}


@contextmanager
def opened(database: Database, channel: str) -> Iterator[Outbox]:
    """One monitor at a time. If the body does not end, the outbox stays as it was."""
    with database.transaction() as connection:
        connection.execute(_SQL["lock"], {"channel": channel})
        yield Outbox(connection, channel)


def enlist(database: Database, channels: Sequence[str], watch: str | None) -> None:
    """From now on, any monitor puts this watch's alerts, or all, in these channels' outboxes."""
    wanted = {"channels": list(channels), "watch": watch or ""}
    if channels:
        database.write(lambda connection: connection.execute(_SQL["enlist"], wanted))
