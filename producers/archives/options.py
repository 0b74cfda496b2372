"""What a user can say about files, where their content does not."""

from dataclasses import dataclass, field

from producers.archives.times import Order


@dataclass(frozen=True)
class Options:
    # From role (text, id, time or author) to a column's name or number.
    columns: dict[str, str] = field(default_factory=dict)
    timezone: str | None = None
    date_order: Order | None = None
    encoding: str | None = None
    # Posts that are only labelled keep the file's ids, however short, and dates that could be
    # either way round are left unread instead of being an error.
    to_store: bool = True
