"""Erases posts for good, or undoes an import. Triggers correct the rollups."""

import re
from collections.abc import Sequence

from sqlalchemy import Connection

from db import writer
from db.connection import Database
from db.statements import statements
from stream.errors import TracksideError

_SQL = statements("erasure")
_EVERY_WATCH = ""
# A shorter id, found in a reject, is more likely a year, a fare or a train of another post.
_TELLING_ID_LENGTH = 6


def erase(
    database: Database,
    post_ids: Sequence[str],
    authors: Sequence[str],
    *,
    source: str | None,
    watch: str | None,
) -> int:
    """Returns how many posts went, reposts of them included.

    With a `source`, an id that is not stored yet is kept out from now on.
    """
    authors = [author.lstrip("@") for author in authors]

    def work(connection: Connection) -> int:
        writer.lock_out_writers(connection)
        keys = _by_id(connection, post_ids, source)
        for author in authors:
            keys |= _keys(connection, "by_author", author=author, source=source)
        ids = {*post_ids, *(post_id for _, post_id in keys)}
        names = [*authors, *(post_id for post_id in ids if len(post_id) >= _TELLING_ID_LENGTH)]
        connection.execute(_SQL["blank_rejects"], {"patterns": [_whole_word(n) for n in names]})
        scope = watch or _EVERY_WATCH
        return writer.delete(connection, [(scope, *key) for key in keys]) if keys else 0

    return database.write(work)


def undo_import(database: Database, import_id: str, watch: str | None) -> int:
    """Remove the posts and rejects that an import added, so that it can be run again."""

    def work(connection: Connection) -> int:
        writer.lock_out_writers(connection)
        wanted = {"import_id": import_id, "watch": watch}
        if not connection.execute(_SQL["forget_import"], wanted).rowcount:
            raise TracksideError(
                f"There is no import {import_id!r}. `trackside status` lists them."
            )
        return connection.execute(_SQL["undo_import"], wanted).rowcount

    return database.write(work)


def _by_id(
    connection: Connection, post_ids: Sequence[str], source: str | None
) -> set[tuple[str, str]]:
    if not post_ids:
        return set()
    found = _keys(connection, "by_id", post_ids=list(post_ids), source=source)
    if source:
        return found | {(source, post_id) for post_id in post_ids}
    if len(found) > len({post_id for _, post_id in found}):
        sources = ", ".join(sorted({source for source, _ in found}))
        raise TracksideError(f"Several sources have such an id ({sources}). Pass --source.")
    return found


def _keys(connection: Connection, statement: str, **wanted: object) -> set[tuple[str, str]]:
    return {(row.source, row.post_id) for row in connection.execute(_SQL[statement], wanted)}


def _whole_word(name: str) -> str:
    """A pattern for `name` in a reject's bytes, as `encode(raw, 'escape')` shows them."""
    shown = "".join(chr(byte) if byte < 128 else f"\\{byte:o}" for byte in name.encode())
    return rf"(?<!\w){re.escape(shown)}(?!\w)"
