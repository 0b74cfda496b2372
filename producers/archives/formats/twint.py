"""What twint saves, as CSV or JSON: local times, with their zone in a column of its own."""

from producers.archives.table import Layout, Table


def layout(table: Table) -> Layout | None:
    if not {"tweet", "date", "time", "timezone", "username"} <= set(table.header):
        return None
    columns = {"text": "tweet", "time": "date", "clock": "time", "zone": "timezone"}
    if "created_at" in table.header:
        # Older versions name zones loosely, but also keep the Unix time.
        column = table.header.index("created_at")
        if all(row[column].isdecimal() for row in table.sample()):
            columns = {"text": "tweet", "time": "created_at"}
    if "retweet" in table.header:
        columns["is_repost"] = "retweet"
    return Layout("twint", columns=columns, source="x")
