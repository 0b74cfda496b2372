"""Recognises what each file holds, and reads it as batches of events."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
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
from producers.archives.archive import Archive
from producers.archives.files import File, NotPostsError, find
from producers.archives.options import Options
from producers.archives.rows import Reader
from producers.archives.table import Bad, Layout, Table
from producers.archives.text import Text, encoding_of
from producers.archives.times import zone_named
from stream.errors import BadRecordError, TracksideError
from stream.events import Event, Reject
from stream.watch import Watch

log = logging.getLogger(__name__)
_RECORDS_TO_RECOGNISE = 20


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
                archives += _recognise(file, watch, options)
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


def _recognise(file: File, watch: Watch, options: Options) -> list[Archive]:
    content = contents(file, options)
    if isinstance(content, Text):
        if not options.columns and (known := _json_format(content)):
            read = partial(_parsed, content, known, watch.name)
            return [Archive(file.name, file, watch.name, known.NAME, read)]
        content = [json_table.table(content, options.columns.get("text"))]
    return [
        Archive(name, file, watch.name, reader.describe(), reader.posts)
        for name, reader in readers(file, content, watch, options)
    ]


def contents(file: File, options: Options) -> Text | list[Table]:
    """The file's tables or, if it is JSON, its text."""
    text_column = options.columns.get("text")
    start = file.start(8)
    if start.startswith(workbook.MAGIC):
        return list(workbook.tables(file, text_column))
    if start.startswith(parquet.MAGIC):
        return [parquet.table(file)]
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
