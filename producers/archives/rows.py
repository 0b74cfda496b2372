"""Turns a table's rows into posts."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from datetime import UTC, datetime, timedelta, timezone
from itertools import compress
from operator import itemgetter
from zoneinfo import ZoneInfo

from producers.archives import dating, identity, platforms, roles
from producers.archives.occurrences import Occurrences
from producers.archives.options import Options
from producers.archives.table import Bad, Block, Layout, Table
from producers.archives.times import Clock, zone_named
from producers.x import text as x
from stream.errors import BadRecordError, TracksideError
from stream.events import MAX_NAME_CHARACTERS, Post
from stream.watch import Watch

Rows = Sequence[Sequence[str]]
_NOWHERE = timezone(timedelta(minutes=1))
_MAX_LINK_CHARACTERS = 2_000
_SHOWN = ("text", "id", "time", "clock", "author", "url", "media")


def _other_id(cell: str) -> str:
    return identity.clean(cell)[:MAX_NAME_CHARACTERS]


# The roles that are named after a field of a post, and how each cell becomes its value.
_DETAILS: dict[str, Callable[[str], str | bool]] = {
    "url": lambda cell: cell.strip()[:_MAX_LINK_CHARACTERS] if cell.startswith("http") else "",
    "is_repost": lambda cell: cell.strip().lower() in ("true", "t", "1", "1.0", "yes"),
    "media": lambda cell: cell.strip()[:_MAX_LINK_CHARACTERS],
    **dict.fromkeys(("author_id", "repost_of", "reply_to"), _other_id),
}


class Reader:
    """Settles everything from the first rows, or raises TracksideError, before any post is read."""

    def __init__(
        self, name: str, table: Table, layout: Layout, watch: Watch, options: Options
    ) -> None:
        self.table = replace(table, header=layout.header or table.header)
        self._layout, self._watch, self._to_store = layout, watch.name, options.to_store
        sample = self.restored(self.table.sample())
        self._roles = roles.choose(name, self.table, sample, layout.columns | options.columns)
        ids = list(map(identity.clean, self.cells(sample, "id")))
        links = self.cells(sample, "url")
        self.source = layout.source or platforms.of_table(self.table, sample, ids, links)
        column = self.table.header[self._roles["id"]] if "id" in self._roles else ""
        self._ids = identity.Ids(
            self.source, column, ids, links, self.texts(sample), self.authors(sample)
        )
        self._clock = Clock()
        if "time" in self._roles:
            self._set_clock(name, sample, ids, watch, options)

    def _set_clock(
        self, name: str, sample: Rows, ids: list[str], watch: Watch, options: Options
    ) -> None:
        column, times = self._roles["time"], self._time_cells(sample)
        try:
            order = options.date_order or dating.date_order(name, self.table, column, times)
        except TracksideError:
            if options.to_store:
                raise
            order = None
        zone = (
            zone_named(options.timezone or self._layout.timezone or "")
            or dating.stated_zone(self.table, column)
            or (UTC if self.source == x.SOURCE and dating.ids_show_utc(ids, times, order) else None)
        )
        self._clock = Clock(zone or ZoneInfo(watch.timezone), order)
        # Only where it makes a difference is the zone worth telling the user.
        self._zone_matters = list(map(Clock(_NOWHERE, order).read, times)) != self.times(sample)

    def describe(self) -> str:
        used = [
            f"{role}: {self.table.header[self._roles[role]].strip()}"
            for role in _SHOWN
            if role in self._roles and (role != "id" or self._ids.uses_column)
        ]
        if "time" in self._roles and self._zone_matters:
            used.append(f"times in {self._clock.zone}")
        if self._clock.order:
            used.append(self._clock.order)
        return f"{self._layout.name}; {', '.join(used)}"

    def posts(self) -> Iterator[list[Post | Bad]]:
        occurrences = Occurrences()
        for block in self.table.blocks():
            yield [*self._posts(block, occurrences), *block.bad]

    def _posts(self, block: Block, occurrences: Occurrences) -> list[Post | Bad]:
        rows = self.restored(block.rows)
        texts, times, authors = self.texts(rows), self.times(rows), self.authors(rows)
        links, ids = self.cells(rows, "url"), self.cells(rows, "id")
        if "source" in self._roles:
            sources = self.cells(rows, "source")
        else:
            sources = [self.source] * len(rows)
            made = self._ids.of(ids, links, texts, authors, times, occurrences)
            ids = made if self._to_store else list(map(identity.as_given, ids, made))
        watch, posts = self._watch, list[Post | Bad]()
        for source, post_id, text, time, author in zip(
            sources, ids, texts, times, authors, strict=True
        ):
            try:
                # A sticker is a comment without words, but a row of totals is no post.
                if self._to_store and not (time or author or text.strip()):
                    raise BadRecordError("the row has no text")
                posts.append(
                    Post(
                        watch=watch,
                        source=source,
                        post_id=post_id,
                        text=text,
                        posted_at=time,
                        author=author or None,
                    )
                )
            except BadRecordError as error:
                posts.append(Bad(block.lines[len(posts)], "\t".join(rows[len(posts)]), str(error)))
        self._add_details(posts, rows)
        return posts

    def _add_details(self, posts: list[Post | Bad], rows: Rows) -> None:
        """Column by column, so that a table pays only for those that it has."""
        for role in _DETAILS.keys() & self._roles.keys():
            for post, value in zip(posts, map(_DETAILS[role], self.cells(rows, role)), strict=True):
                if value and isinstance(post, Post):
                    setattr(post, role, value)
                    post.is_repost |= role == "repost_of"
        if self.source in (x.SOURCE, platforms.UNKNOWN) and "source" not in self._roles:
            for post in compress(posts, map(x.REPOST.match, self.cells(rows, "text"))):
                if isinstance(post, Post):
                    post.is_repost = True

    def restored(self, rows: Rows) -> Rows:
        restore = self._layout.restore
        return [list(map(restore, row)) for row in rows] if restore else rows

    def cells(self, rows: Rows, role: str) -> list[str]:
        if role not in self._roles:
            return [""] * len(rows)
        return list(map(itemgetter(self._roles[role]), rows))

    def texts(self, rows: Rows) -> list[str]:
        texts = self.cells(rows, "text")
        for role in ("whole_text", "reposted_text"):
            if role in self._roles:
                longer = self.cells(rows, role)
                texts = [b if a in ("", "NA") else a for a, b in zip(longer, texts, strict=True)]
        is_escaped = self.source == x.SOURCE and "source" not in self._roles
        return (
            [x.unescape(text) if "&" in text else text for text in texts] if is_escaped else texts
        )

    def authors(self, rows: Rows) -> list[str]:
        # Scrapers take the badge under a name along with it.
        return [c.strip().partition("\n")[0].lstrip("@") for c in self.cells(rows, "author")]

    def times(self, rows: Rows) -> list[datetime | None]:
        if "time" not in self._roles:
            return [None] * len(rows)
        return list(map(self._clock.read, self._time_cells(rows)))

    def _time_cells(self, rows: Rows) -> list[str]:
        parts = [
            self.cells(rows, role) for role in ("time", "clock", "zone") if role in self._roles
        ]
        return list(map(" ".join, zip(*parts, strict=True))) if len(parts) > 1 else parts[0]
