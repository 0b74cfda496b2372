"""CSV and its kin as a table, and text with one post a line as a table of one column."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice

from producers.archives import columns
from producers.archives.files import NotPostsError
from producers.archives.table import Bad, Block, Table
from producers.archives.text import MAX_RECORD_CHARACTERS, TOO_LONG, Text

_KINDS = {",": "CSV", "\t": "TSV", ";": "CSV with semicolons", "|": "CSV with bars"}
_TABLE_NAME = re.compile(r"\.[ct]sv(\.\w+)?$", re.IGNORECASE)
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1a\ufffd]")
_BAD_QUOTE = "a quoted cell is not closed, or has a bare quote in it"
_NOT_TEXT = ("%PDF", "<?xml", "<!doctype", "<!DOCTYPE", "<html", "{\\rtf")

csv.field_size_limit(MAX_RECORD_CHARACTERS)


@dataclass
class _Dialect:
    delimiter: str
    header: list[str]
    titles: list[list[str]]
    title_lines: int
    # How a table typed by hand looks: a space after every delimiter.
    spaced: bool
    score: int
    # The share of rows that are as wide as the header.
    regular: float
    quoted: bool = True


def table(text: Text, text_column: str | None) -> Table:
    start = text.start()
    if start.startswith(_NOT_TEXT) or len(_CONTROL.findall(start)) > 8 + len(start) / 20:
        raise NotPostsError(
            f"{text.file.name} is not a table, JSON or plain text. Save it as CSV or xlsx."
        )
    lines = [line + "\n" for line in start.split("\n")]
    dialect = max(
        (_dialect(lines, delimiter, text_column) for delimiter in _KINDS),
        key=lambda d: (d.score, len(d.header) > 1 and d.regular > 0.5, d.regular, len(d.header)),
    )
    if not _is_table(dialect, bool(text_column or _TABLE_NAME.search(text.file.name)), lines):
        return Table("one post a line", ["text"], partial(_lines, text))
    if dialect.delimiter == "\t":
        dialect.quoted = _quotes_cells(lines[dialect.title_lines : -1] or lines, dialect)
    read = partial(_blocks, text, dialect)
    return Table(_KINDS[dialect.delimiter], dialect.header, read, dialect.titles)


def _dialect(lines: list[str], delimiter: str, text_column: str | None) -> _Dialect:
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    ends, rows = [0], []
    for row in islice(reader, columns.MAX_TITLE_ROWS):
        rows.append(row)
        ends.append(reader.line_num)
    at = columns.find_header(rows, text_column)
    line = lines[ends[at]]
    spaced = 0 < line.count(delimiter) == line.count(delimiter + " ")
    header = next(csv.reader(lines[ends[at] :], delimiter=delimiter, skipinitialspace=spaced))
    widths = Counter(len(row) for row in rows[at:] if row)
    regular = widths[len(header)] / max(widths.total(), 1)
    # Punctuation is ignored in names, so "tweet,text" must not pass for one called "tweettext".
    unsplit = len(header) == 1 and any(other in line for other in _KINDS)
    score = 0 if unsplit else columns.header_score(header, text_column)
    return _Dialect(delimiter, header, rows[:at], ends[at], spaced, score, regular)


def _is_table(dialect: _Dialect, said_to_be: bool, lines: list[str]) -> bool:
    """Sentences have commas too, but with a space after them, and not as many in each."""
    if len(dialect.header) <= 1:
        has_titles = any(map(any, dialect.titles))
        return dialect.score >= 2 and (said_to_be or not has_titles)
    if said_to_be or dialect.score > 2:
        return True
    if dialect.spaced:
        return dialect.score == 2 and dialect.regular == 1 and len(lines) > 2
    return dialect.score == 2 or (
        dialect.regular > 0.9 and sum(map(str.isspace, lines)) + 1 < len(lines)
    )


def _quotes_cells(lines: list[str], dialect: _Dialect) -> bool:
    """Many programs write tab-separated text as it is, and then a quote is just a character."""
    lines = [line for line in lines if line.strip()]
    if any(line.count("\t") != len(dialect.header) - 1 for line in lines):
        return True
    try:
        return sum(1 for _ in csv.reader(lines, delimiter="\t", strict=True)) == len(lines)
    except csv.Error:
        return False


def _lines(text: Text) -> Iterator[Block]:
    done = 0
    for lines in text.lines():
        numbers = [number for number, line in enumerate(lines, done + 1) if line.strip()]
        yield Block(numbers, [[line] for line in lines if line.strip()])
        done += len(lines)


def _blocks(text: Text, dialect: _Dialect) -> Iterator[Block]:
    done, waiting = 0, list[str]()
    # pandas leaves a text's carriage returns unquoted. They end lines only if one ends the first.
    newline = None if re.match(r"[^\r\n]*\r[^\r\n]", next(text.pieces(""))) else "\n"
    for lines in chain(text.lines(newline), [[]]):
        waiting += [line.rstrip("\r") + "\n" for line in lines]
        block = Block()
        used = min(max(dialect.title_lines - done, 0), len(waiting))
        while used < len(waiting):
            used, error = _read_rows(waiting, used, done, dialect, block)
            if error is None or (lines and "unexpected end" in error):
                break
            raw, line = waiting[used].removesuffix("\n"), done + used + 1
            if rows := _read_alone(raw, used + 1 == len(waiting), dialect):
                block.lines += [line] * len(rows)
                block.rows += rows
            else:
                too_long = len(raw) > MAX_RECORD_CHARACTERS
                block.bad.append(Bad(line, raw, TOO_LONG if too_long else _BAD_QUOTE))
            used += 1
        done += used
        del waiting[:used]
        yield block


def _read_rows(
    lines: list[str], start: int, done: int, dialect: _Dialect, block: Block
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
            if len(row) == width:
                block.lines.append(done + at + 1)
                block.rows.append(row)
            elif "".join(row).strip():
                raw = "".join(lines[at : start + reader.line_num]).removesuffix("\n")
                _add_uneven(row, raw, done + at + 1, dialect, block)
            at = start + reader.line_num
    except csv.Error as error:
        return at, str(error)
    return at, None


def _add_uneven(row: list[str], raw: str, line: int, dialect: _Dialect, block: Block) -> None:
    width = len(dialect.header)
    if "".join(row[width:]).strip():
        fits, row = width == 1, [raw]
    else:
        # Some writers leave out empty cells at the end, but a row cut before its text is no post.
        texts = columns.candidates(dialect.header, "text")
        fits = len(row) > (texts[0] if texts else width // 2)
        row = (row + [""] * width)[:width]
    if fits:
        block.lines.append(line)
        block.rows.append(row)
    else:
        block.bad.append(Bad(line, raw, f"the row does not have the header's {width} cells"))


def _read_alone(raw: str, is_last: bool, dialect: _Dialect) -> list[list[str]]:
    """Read a line that breaks the rules by itself, so that it cannot swallow those that follow."""
    delimiter = dialect.delimiter
    is_cut_off = is_last and delimiter != "\t" and raw.count('"') % 2
    if is_cut_off or len(raw) > MAX_RECORD_CHARACTERS:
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
