"""What `trackside export` and `trackside classify` write."""

from producers.archives.table import Layout, Table
from stream import spreadsheet


def layout(table: Table) -> Layout | None:
    names = set(table.header)
    restore = None if table.kind in ("JSON", "Parquet") else spreadsheet.restore
    if {"watch", "source", "post_id", "text"} <= names:
        columns = {"source": "source", "id": "post_id", "text": "text"}
        return Layout("Trackside export", columns=columns, timezone="UTC", restore=restore)
    if {"post_id", "text", "counted", "model"} <= names:
        return Layout("Trackside labels", restore=restore)
    return None
