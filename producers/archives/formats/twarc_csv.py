"""What `twarc2 csv` saves, with each line break written as a backslash and an n."""

from producers.archives.table import Layout, Table


def layout(table: Table) -> Layout | None:
    if table.kind == "JSON" or "referenced_tweets.retweeted.id" not in table.header:
        return None
    return Layout("twarc CSV", source="x", restore=lambda cell: cell.replace("\\n", "\n"))
