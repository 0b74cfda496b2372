"""Meta's Graph API: Facebook's and Instagram's comments, which differ in their field names."""

from collections.abc import Sequence

from producers.archives.table import Layout, Table


def layout(table: Table) -> Layout | None:
    names = set(table.header)
    if {"message", "created_time"} <= names:
        return Layout("Facebook Graph API", source="facebook", timezone="UTC")
    if {"text", "timestamp", "id"} <= names and _are_instagram_ids(table.sample(), table.header):
        return Layout("Instagram Graph API", source="instagram", timezone="UTC")
    return None


def _are_instagram_ids(rows: Sequence[Sequence[str]], header: list[str]) -> bool:
    ids = [row[header.index("id")] for row in rows]
    return bool(ids) and all(len(one) == 17 and one.startswith(("17", "18")) for one in ids)
