"""Works out from its start how a text file is laid out: the delimiter, the titles, the header."""

import csv
import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from producers.archives import columns

KINDS = {",": "CSV", "\t": "TSV", ";": "CSV with semicolons", "|": "CSV with bars"}
_TABLE_NAME = re.compile(r"\.[ct]sv(\.\w+)?$", re.IGNORECASE)


@dataclass
class Dialect:
    delimiter: str
    header: list[str]
    titles: list[list[str]]
    title_lines: int
    # A space after every delimiter, as in a table typed by hand, or in a sentence.
    spaced: bool
    # How much the header looks like one, and the share of rows that are as wide.
    score: int
    regular: float
    rows: int
    quoted: bool = True

    @cached_property
    def text(self) -> int:
        """The column that is likely to be the text, or else the last."""
        return next(iter(columns.candidates(self.header, "text")), len(self.header) - 1)


def sniff(name: str, start: str, text_column: str | None) -> Dialect | None:
    """None for text with one post a line."""
    lines = [line + "\n" for line in start.split("\n")]
    dialect = max(
        (_read_with(delimiter, lines, text_column) for delimiter in KINDS),
        key=lambda d: (d.score, len(d.header) > 1 and d.regular > 0.5, d.regular, len(d.header)),
    )
    said_to_be_table = bool(text_column or _TABLE_NAME.search(name))
    if len(dialect.header) <= 1:
        if dialect.score >= columns.TEXT_SCORE and (said_to_be_table or not dialect.title_lines):
            return dialect
        return Dialect(",", ["text"], [], 0, False, 0, 1, 0) if said_to_be_table else None
    if not said_to_be_table and _is_prose(dialect):
        return None
    if dialect.delimiter == "\t":
        dialect.quoted = _quotes_cells(lines[dialect.title_lines : -1], len(dialect.header))
    return dialect


def _read_with(delimiter: str, lines: list[str], text_column: str | None) -> Dialect:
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
    unsplit = len(header) == 1 and any(other in line for other in KINDS)
    score = 0 if unsplit else columns.header_score(header, text_column)
    return Dialect(delimiter, header, rows[:at], ends[at], spaced, score, regular, widths.total())


def _is_prose(dialect: Dialect) -> bool:
    """Sentences have commas too, but with a space after them, and not as many in each."""
    if dialect.score > columns.TEXT_SCORE:
        return False
    regular = dialect.regular > 0.9 and (dialect.rows > 1 or len(dialect.header) > 5)
    has_sentence = any(len(cell.split()) > 2 for cell in dialect.header)
    if dialect.score == columns.TEXT_SCORE:
        return dialect.spaced and (has_sentence or not regular)
    is_wide = len(dialect.header) > 3 or dialect.delimiter == "\t"
    return dialect.spaced or not regular or (has_sentence and not is_wide)


def _quotes_cells(lines: list[str], width: int) -> bool:
    """Many programs write tab-separated text as it is, and then a quote is just a character."""
    lines = [line for line in lines if line.strip()]
    try:
        rows = list(csv.reader(lines, delimiter="\t", strict=True))
    except csv.Error as error:
        return "unexpected end" in str(error) and any(n.count("\t") != width - 1 for n in lines)
    unquoted_fit = sum(line.count("\t") == width - 1 for line in lines)
    return sum(len(row) == width for row in rows) >= unquoted_fit
