"""Recognises what each file holds, and reads it as batches of events."""

import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from itertools import chain, islice
from pathlib import Path

from producers.archives import (
    columns,
    delimited,
    formats,
    json_records,
    json_table,
    parquet,
    workbook,
)
from producers.archives.files import File, NotPostsError, find, spool
from producers.archives.options import Options
from producers.archives.platforms import UNKNOWN
from producers.archives.rows import Reader
from producers.archives.table import Bad, Layout, Table
from producers.archives.text import Text, encoding_of
from producers.archives.times import zone_named
from stream.errors import BadRecordError, TracksideError
from stream.events import Event, Post, Reject
from stream.watch import Watch

log = logging.getLogger(__name__)
_BATCH_EVENTS = 4_000
_BATCH_CHARACTERS = 4_000_000
_RECORDS_TO_RECOGNISE = 20
_MAX_RAW_CHARACTERS = 500_000


@dataclass
class Archive:
    """A file, or one sheet of it, that is known to be readable."""

    name: str
    file: File
    watch: str
    # Its format and, for a table, the columns used.
    description: str
    read: Callable[[], Iterator[Sequence[Event | Bad]]]

    def batches(self) -> Iterator[list[Event]]:
        """Its events, in order, each marked as part of this file's import."""
        import_id = self.file.import_id
        batch: list[Event] = []
        characters = 0
        for block in chain(self.read(), self._damage()):
            now = datetime.now(UTC)
            for item in block:
                event = self._reject(item, import_id) if isinstance(item, Bad) else item
                if isinstance(event, Post):
                    event.origin, event.received_at, event.import_id = "replay", now, import_id
                    characters += len(event.text)
                elif isinstance(event, Reject):
                    characters += len(event.raw)
                batch.append(event)
                if len(batch) == _BATCH_EVENTS or characters > _BATCH_CHARACTERS:
                    yield batch
                    batch, characters = [], 0
        if batch:
            yield batch

    def _damage(self) -> Iterator[list[Bad]]:
        if self.file.damage:
            yield [Bad(0, "", f"the rest of the file cannot be read: {self.file.damage}")]

    def _reject(self, bad: Bad, import_id: str) -> Reject:
        return Reject(
            watch=self.watch,
            source=UNKNOWN,
            # Without the folder, so that a replay from elsewhere adds no second copy.
            location=f"{Path(self.name).name}:{bad.line or 'end'}",
            raw=bad.raw[:_MAX_RAW_CHARACTERS].encode(),
            reason=bad.reason,
            import_id=import_id,
        )


@contextmanager
def open_archives(
    paths: Sequence[str | Path], watch: Watch, options: Options
) -> Iterator[list[Archive]]:
    """Every file is recognised before any is read, so a mistake shows before anything is stored."""
    _check(options)
    with ExitStack() as stack:
        archives, passed_over = [], {}
        for file in find(paths, stack):
            try:
                archives += _recognise(file, watch, options, stack)
            except NotPostsError as error:
                if file.named:
                    raise
                passed_over[file.name] = error
        _pass_over(passed_over, bool(archives), ", ".join(map(str, paths)))
        yield archives


def _check(options: Options) -> None:
    if options.timezone and not zone_named(options.timezone):
        raise TracksideError(f"{options.timezone!r} is not a time zone like Asia/Kolkata or UTC.")
    try:
        b" ".decode(options.encoding or "utf-8", "replace")
    except LookupError:
        raise TracksideError(f"{options.encoding!r} is not an encoding like cp1256.") from None


def _recognise(file: File, watch: Watch, options: Options, stack: ExitStack) -> list[Archive]:
    content = contents(file, options, stack)
    if isinstance(content, Text):
        if not options.columns and (known := _json_format(content)):
            read = partial(_parsed, content, known, watch.name)
            return [Archive(file.name, file, watch.name, known.NAME, read)]
        content = [json_table.table(content, options.columns.get("text"))]
    return [
        Archive(name, file, watch.name, reader.describe(), reader.posts)
        for name, reader in readers(file, content, watch, options)
    ]


def contents(file: File, options: Options, stack: ExitStack) -> Text | list[Table]:
    """The file's tables or, if it is JSON, its text."""
    text_column = options.columns.get("text")
    start = file.start(8)
    if start.startswith((*workbook.MAGIC, parquet.MAGIC)):
        # These readers jump about in the file, which a compressed one does not allow.
        with file.open() as stream:
            plain = spool(file.name, stream, stack)
        if start.startswith(parquet.MAGIC):
            return [parquet.table(plain)]
        return list(workbook.tables(plain, text_column))
    text = Text(file, options.encoding or encoding_of(file))
    return text if json_records.is_json(text) else [delimited.table(text, text_column)]


def readers(
    file: File, tables: list[Table], watch: Watch, options: Options
) -> list[tuple[str, Reader]]:
    """A named reader for each table that holds posts. A workbook's other sheets are passed over."""
    found, passed_over = [], {}
    for table in tables:
        name = f"{file.name}[{table.sheet}]" if table.sheet else file.name
        layout = next(filter(None, (known(table) for known in formats.TABLES)), Layout(table.kind))
        if not layout.header and columns.lacks_header(table.header, options.columns.get("text")):
            layout.header = [str(number) for number in range(1, len(table.header) + 1)]
        try:
            found.append((name, Reader(name, table, layout, watch, options)))
        except NotPostsError as error:
            passed_over[name] = error
    _pass_over(passed_over, bool(found), file.name)
    return found


def _pass_over(errors: dict[str, NotPostsError], has_others: bool, within: str) -> None:
    if not has_others:
        raise next(iter(errors.values()), NotPostsError(f"{within} holds no posts."))
    for name in errors:
        log.warning("Passed over %s, in which no posts were found.", name)


def _json_format(text: Text) -> formats.JsonFormat | None:
    for record in islice(chain.from_iterable(json_records.split(text)), _RECORDS_TO_RECOGNISE):
        with suppress(BadRecordError):
            if isinstance(value := json_records.load(record[1]), dict):
                for known in formats.JSON:
                    if known.recognises(value):
                        return known
    return None


def _parsed(text: Text, known: formats.JsonFormat, watch: str) -> Iterator[list[Event | Bad]]:
    parse = partial(known.parse, watch=watch)
    for records in json_records.split(text):
        block: list[Event | Bad] = []
        for record in records:
            if isinstance(record, Bad):
                block.append(record)
                continue
            line, raw = record
            try:
                for event in json_records.parsed(raw, parse):
                    block.append(
                        Bad(line, event.raw.decode(), event.reason)
                        if isinstance(event, Reject)
                        else event
                    )
            except BadRecordError as error:
                block.append(Bad(line, raw, str(error)))
        yield block
