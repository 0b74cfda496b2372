"""Turns a table's rows into posts."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import UTC, datetime, timedelta, timezone
from operator import itemgetter
from zoneinfo import ZoneInfo

from producers.archives import dating, identity, platforms, roles
from producers.archives.occurrences import Occurrences
from producers.archives.options import Options
from producers.archives.table import Bad, Block, Layout, Table
from producers.archives.times import Clock, zone_named
from producers.x import text as x
from stream.errors import BadRecordError, TracksideError
from stream.events import Post
from stream.watch import Watch

Rows = Sequence[Sequence[str]]
_NOWHERE = timezone(timedelta(minutes=1))
_TRUE = {"true", "t", "1", "1.0", "yes"}
_SHOWN = ("text", "id", "time", "clock", "author", "url", "media")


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
        titles = [cell for row in table.titles for cell in row]
        self.source = layout.source or platforms.of_table(
            self.table.header, titles, list(filter(None, ids)), links
        )
        self._ids = identity.Ids(self.source, ids, links, self.texts(sample), self.authors(sample))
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

    def _posts(self, block: Block, occurrences: Occurrences) -> Iterator[Post | Bad]:
        rows = self.restored(block.rows)
        texts, times, authors = self.texts(rows), self.times(rows), self.authors(rows)
        links, ids = self.cells(rows, "url"), self.cells(rows, "id")
        if "source" in self._roles:
            sources = self.cells(rows, "source")
        else:
            sources = [self.source] * len(rows)
            made = self._ids.of(ids, links, texts, authors, times, occurrences)
            ids = made if self._to_store else list(map(identity.as_given, ids, made))
        reposts = [cell.lower() in _TRUE for cell in self.cells(rows, "is_repost")]
        if self.source in (x.SOURCE, platforms.UNKNOWN) and "source" not in self._roles:
            written = self.cells(rows, "text")
            reposts = [a or x.reads_as_repost(b) for a, b in zip(reposts, written, strict=True)]
        author_ids, originals, parents = (
            self._other_ids(rows, role) for role in ("author_id", "repost_of", "reply_to")
        )
        media, watch = self.cells(rows, "media"), self._watch
        for at, line in enumerate(block.lines):
            try:
                # A sticker is a comment without words, but a row of totals is no post.
                if self._to_store and not (texts[at].strip() or times[at] or authors[at]):
                    raise BadRecordError("the row has no text")
                yield Post(
                    watch=watch,
                    source=sources[at],
                    post_id=ids[at],
                    text=texts[at],
                    posted_at=times[at],
                    author=authors[at] or None,
                    author_id=author_ids[at] or None,
                    url=links[at].strip() if links[at].startswith("http") else None,
                    is_repost=reposts[at] or bool(originals[at]),
                    repost_of=originals[at] or None,
                    reply_to=parents[at] or None,
                    media=media[at].strip() or None,
                )
            except BadRecordError as error:
                yield Bad(line, "\t".join(rows[at]), str(error))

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
        return list(map(x.unescape, texts)) if is_escaped else texts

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

    def _other_ids(self, rows: Rows, role: str) -> list[str]:
        cells = self.cells(rows, role)
        return list(map(identity.clean, cells)) if role in self._roles else cells
