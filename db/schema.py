"""Brings a database up to date: migrations, comments, the analyst role and the watches."""

import json
import re
import tomllib
from collections.abc import Sequence
from pathlib import Path

from psycopg2.extensions import encrypt_password
from sqlalchemy import Connection

from db import migrations
from db.connection import Database
from db.statements import statements
from stream.errors import TracksideError
from stream.watch import Watch

_SQL = statements("schema")


def prepare(database: Database, analyst_password: str | None) -> None:
    """Safe to call from several processes at once, and quick where there is nothing to do."""
    with database.transaction() as connection:
        migrated = _revision(connection) == migrations.latest()
        if migrated and connection.scalar(_SQL["analyst_is_ready"], {"password": analyst_password}):
            return
    with database.transaction() as connection:
        connection.execute(_SQL["lock"])
        if not migrated:
            _migrate(connection)
            _comment(connection)
        _admit_analyst(connection, analyst_password)


def record_watches(database: Database, watches: Sequence[Watch]) -> None:
    """A changed time zone regroups the watch's rollups, which takes as long as a recount."""

    def record(connection: Connection) -> None:
        for watch in sorted(watches, key=lambda watch: watch.name):
            handles = "|".join(map(re.escape, sorted({*watch.accounts, *watch.official})))
            row = {"name": watch.name, "timezone": watch.timezone, "public_handles": handles}
            connection.execute(_SQL["check_timezone"], row)
            connection.execute(_SQL["record_watch"], row)

    database.write(record)


def _revision(connection: Connection) -> str | None:
    if not connection.scalar(_SQL["is_migrated"]):
        return None
    revision: str = connection.scalar(_SQL["revision"])
    if revision > migrations.latest():
        raise TracksideError("A newer Trackside has upgraded this database. Upgrade this one too.")
    return revision


def _migrate(connection: Connection) -> None:
    from alembic import command
    from alembic.config import Config

    connection.execute(_SQL["create_store"])
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(migrations.FOLDER).replace("%", "%%"))
    command.upgrade(config, "head")


def _comment(connection: Connection) -> None:
    comments: dict[str, dict[str, str]] = {"views": {}, "columns": {}}
    for file in sorted(Path(__file__).with_name("comments").glob("*.toml")):
        for part, entries in tomllib.loads(file.read_text(encoding="utf-8")).items():
            comments[part] |= entries
    script = connection.scalars(_SQL["comment_statements"], {"comments": json.dumps(comments)})
    connection.exec_driver_sql(";".join(script), execution_options={"no_parameters": True})


def _admit_analyst(connection: Connection, password: str | None) -> None:
    connection.execute(_SQL["create_analyst"])
    connection.execute(_SQL["grant_analyst"])
    if password and not connection.scalar(_SQL["analyst_is_ready"], {"password": password}):
        driver = connection.connection.driver_connection
        verifier = encrypt_password(password, "trackside_analyst", driver, "scram-sha-256")
        connection.execute(
            _SQL["set_analyst_password"], {"verifier": verifier, "password": password}
        )
