"""Alerts for urgent posts and missing heartbeats, and the evidence of the others."""

from collections.abc import Callable, Sequence

from sqlalchemy import Connection

from db.connection import Database
from db.statements import statements

_SQL = statements("alerts")
_URGENT_AT_ONCE = 5_000

# From an alert's texts and earlier ones: its words, and the positions of its texts in order.
Describe = Callable[[Sequence[str], Sequence[str]], tuple[list[str], list[int]]]


def raise_urgent(database: Database, watch: str | None) -> tuple[int, bool]:
    """Returns how many it raised, and whether more may be waiting."""

    def work(connection: Connection) -> tuple[int, bool]:
        wanted = {"watch": watch, "most": _URGENT_AT_ONCE}
        if not connection.scalar(_SQL["has_urgent"], wanted):
            return 0, False
        raised, taken = connection.execute(_SQL["raise_urgent"], wanted).one()
        return raised, taken == _URGENT_AT_ONCE

    return database.write(work)


def check_heartbeats(database: Database, watch: str | None, has_consumers: bool) -> int:
    """Returns how many alerts it raised."""
    wanted = {"watch": watch, "has_consumers": has_consumers}
    return database.write(
        lambda connection: connection.execute(_SQL["heartbeats"], wanted).rowcount
    )


def newest_post(database: Database, watch: str | None) -> float:
    with database.transaction() as connection:
        return float(connection.scalar(_SQL["newest_post"], {"watch": watch}) or 0)


def without_words(database: Database, watch: str | None) -> Sequence[int]:
    with database.transaction() as connection:
        return connection.scalars(_SQL["without_words"], {"watch": watch}).all()


def add_evidence(database: Database, alert_id: int, describe: Describe) -> None:
    """Give the alert its words and posts, and page it if it is news."""

    def work(connection: Connection) -> None:
        if not (alert := connection.execute(_SQL["take"], {"alert_id": alert_id}).one_or_none()):
            return
        about = dict(alert._mapping)
        posts = connection.execute(_SQL["evidence"], about).all()
        background = connection.scalars(_SQL["background"], about).all() if posts else []
        words, order = describe([post.text for post in posts], background)
        recent = [post.is_live for post in posts if post.is_recent]
        found = {
            "words": words,
            "sources": [posts[at].source for at in order],
            "post_ids": [posts[at].post_id for at in order],
            "is_news": alert.is_live_silence or 2 * sum(recent) >= max(len(recent), 1),
        }
        connection.execute(_SQL["save_evidence"], about | found)

    database.write(work)
