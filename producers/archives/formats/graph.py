"""Meta's Graph API: Facebook's and Instagram's comments, which differ in their field names."""

import re

from producers.archives.table import Layout, Table

_INSTAGRAM_ID = re.compile(r"1[78]\d{15}")


def layout(table: Table) -> Layout | None:
    names = set(table.header)
    if {"message", "created_time"} <= names:
        return Layout("Facebook Graph API", source="facebook", timezone="UTC")
    if {"text", "timestamp", "id"} <= names:
        column = table.header.index("id")
        if all(_INSTAGRAM_ID.fullmatch(row[column]) for row in table.sample()):
            return Layout("Instagram Graph API", source="instagram", timezone="UTC")
    return None
