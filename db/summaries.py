"""Sets of small tables for the terminal: every statement of a file in db/sql/, by its name."""

from typing import Any

from db.connection import Database
from db.statements import statements

Tables = dict[str, list[dict[str, Any]]]


def status(database: Database) -> Tables:
    return _run_all(database, "status", {})


def findings(database: Database, watch: str) -> Tables:
    return _run_all(database, "findings", {"watch": watch})


def _run_all(database: Database, topic: str, parameters: dict[str, str]) -> Tables:
    with database.transaction() as connection:
        return {
            name: [dict(row) for row in connection.execute(statement, parameters).mappings()]
            for name, statement in statements(topic).items()
        }
