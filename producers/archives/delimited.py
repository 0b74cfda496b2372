"""CSV and its kin as a table, and text with one post a line as a table of one column."""

import csv
import re
from collections.abc import Iterator
from functools import partial
from itertools import chain

from producers.archives.dialect import KINDS, Dialect, sniff
from producers.archives.files import NotPostsError
from producers.archives.table import Bad, Block, Table
from producers.archives.text import MAX_RECORD_CHARACTERS, TOO_LONG, Text

_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1a]")
_NOT_TEXT = ("%PDF", "<?xml", "<!doctype", "<!DOCTYPE", "<html", "{\\rtf")
_MAX_COLUMNS = 16_384
_MOST_CELLS_LEFT_OUT = 100
_BAD_QUOTE = "a quoted cell is not closed, or has a bare quote in it"

csv.field_size_limit(MAX_RECORD_CHARACTERS)


def table(text: Text, text_column: str | None) -> Table:
    start = text.start()
    if start.startswith(_NOT_TEXT) or len(_CONTROL.findall(start)) > 4 + len(start) / 20:
        raise NotPostsError(
            f"{text.file.name} is not a table, JSON or plain text. Save it as CSV or xlsx."
        )
    if not start.strip():
        state = "damaged. Get a new copy" if text.file.damage else "empty"
        raise NotPostsError(f"{text.file.name} is {state}.")
    dialect = sniff(text.file.name, start, text_column)
    if dialect is None and re.search(r"\.(json|jsonl|ndjson|js)(\.\w+)?$", text.file.name):
        raise NotPostsError(f"{text.file.name} does not start as JSON does. Check its first line.")
    if dialect is None:
        return Table("one post a line", ["text"], partial(_lines, text))
    if len(dialect.header) > _MAX_COLUMNS:
        raise NotPostsError(f"{text.file.name} has over {_MAX_COLUMNS:,} columns. Remove some.")
    read = partial(_blocks, text, dialect)
    return Table(KINDS[dialect.delimiter], dialect.header, read, dialect.titles)


def _lines(text: Text) -> Iterator[Block]:
    done = 0
    for lines in text.lines():
        posts = {n: line.strip() for n, line in enumerate(lines, done + 1) if line.strip("\x1a \t")}
        yield Block(list(posts), [[post] for post in posts.values()])
        done += len(lines)


def _blocks(text: Text, dialect: Dialect) -> Iterator[Block]:
    done, waiting = 0, list[str]()
    # pandas leaves a text's carriage returns unquoted. They end lines only if one ends the first.
    newline = None if re.match(r"[^\r\n]*\r[^\r\n]", next(text.pieces(""))) else "\n"
    for lines in chain(text.lines(newline), [[]]):
        block = Block()
        if lines and len(lines[0]) > MAX_RECORD_CHARACTERS:
            block.bad.append(Bad(done + len(waiting) + 1, lines[0], TOO_LONG))
            lines[0] = ""
        waiting += [line.rstrip("\r\x1a") + "\n" for line in lines]
        used = min(max(dialect.title_lines - done, 0), len(waiting))
        while used < len(waiting):
            used, error = _read_rows(waiting, used, done, dialect, text.ended_mid_line, block)
            if error is None or (lines and "unexpected end" in error):
                break
            raw, line = waiting[used].removesuffix("\n"), done + used + 1
            if rows := _read_alone(raw, used + 1 == len(waiting), dialect):
                block.lines += [line] * len(rows)
                block.rows += rows
            else:
                block.bad.append(Bad(line, raw, _BAD_QUOTE))
            used += 1
        done += used
        del waiting[:used]
        yield block


def _read_rows(
    lines: list[str], start: int, done: int, dialect: Dialect, ends_mid_line: bool, block: Block
) -> tuple[int, str | None]:
    """Add rows to the block up to the first broken one, and say where that starts and why."""
    reader = csv.reader(
        map(lines.__getitem__, range(start, len(lines))),
        delimiter=dialect.delimiter,
        skipinitialspace=dialect.spaced,
        quoting=csv.QUOTE_MINIMAL if dialect.quoted else csv.QUOTE_NONE,
        strict=True,
    )
    at, width = start, len(dialect.header)
    try:
        for row in reader:
            end = start + reader.line_num
            is_cut_off = len(row) < width and ends_mid_line and end == len(lines)
            if len(row) == width or (not is_cut_off and (row := _fitted(row, dialect))):
                block.lines.append(done + at + 1)
                block.rows.append(row)
            elif raw := "".join(lines[at:end]).strip(f" \n{dialect.delimiter}"):
                reason = f"the row does not have the header's {width} cells"
                block.bad.append(Bad(done + at + 1, raw, reason))
            at = end
    except csv.Error as error:
        return at, str(error)
    return at, None


def _fitted(row: list[str], dialect: Dialect) -> list[str]:
    """A row of another width as it must have been meant, or nothing."""
    if not "".join(row).strip():
        return []
    width, text = len(dialect.header), dialect.text
    if not "".join(row[width:]).strip():
        # Some writers leave out empty cells at the end.
        return (
            (row + [""] * width)[:width]
            if len(row) > max(text, width - _MOST_CELLS_LEFT_OUT)
            else []
        )
    # Typed by hand, a text has commas but no quotes.
    end = text + len(row) - width + 1
    if width == 1 or all(cell.startswith(" ") for cell in row[text + 1 : end]):
        return [*row[:text], dialect.delimiter.join(row[text:end]), *row[end:]]
    return []


def _read_alone(raw: str, is_last: bool, dialect: Dialect) -> list[list[str]]:
    """Read a line that breaks the rules by itself, so that it cannot swallow those that follow."""
    delimiter = dialect.delimiter
    is_cut_off = is_last and delimiter != "\t" and raw.count('"') % 2
    if is_cut_off:
        return []
    readings = [[raw.split(delimiter)]]
    if "\r" in raw or '\\"' in raw:
        # As several rows; or as one, with the returns hidden from the reader, which refuses them.
        text = raw.replace('\\"', '""')
        several = list(csv.reader(text.split("\r"), delimiter=delimiter))
        one = next(csv.reader([text.replace("\r", "\uffff")], delimiter=delimiter))
        readings = [several, [[cell.replace("\uffff", "\r") for cell in one]], *readings]
    width = len(dialect.header)
    return next((rows for rows in readings if all(len(row) == width for row in rows)), [])
