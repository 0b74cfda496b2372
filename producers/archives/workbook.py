"""Each visible sheet of an Excel or OpenDocument workbook as a table."""

from collections.abc import Iterator
from functools import lru_cache, partial
from itertools import islice

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from producers.archives import columns
from producers.archives.files import File, NotPostsError
from producers.archives.json_shapes import cell
from producers.archives.table import SAMPLE_ROWS, Block, Table

MAGIC = (b"PK\3\4", b"\xd0\xcf\x11\xe0")
# A workbook's numbers keep 15 digits. A longer one is a damaged id, and has to look like one.
_EXACT_BELOW = 1e15


def tables(file: File, text_column: str | None) -> Iterator[Table]:
    for name, sheet in _sheets(file).items():
        if sheet.height and (top := next(_blocks(file, name, 0), Block()).rows):
            at = columns.find_header(top, text_column)
            read = partial(_blocks, file, name, at)
            yield Table(
                "workbook", top[at], read, top[:at], name if len(_sheets(file)) > 1 else None
            )


@lru_cache(maxsize=1)
def _sheets(file: File) -> dict[str, CalamineSheet]:
    """A workbook can only be loaded whole, so of a folder of them one is held at a time."""
    try:
        with file.open() as stream, CalamineWorkbook.from_filelike(stream) as book:
            return {
                sheet.name: book.get_sheet_by_name(sheet.name, load_merged_cells=False)
                for sheet in book.sheets_metadata
                if sheet.visible == SheetVisibleEnum.Visible
            }
    except CalamineError as error:
        raise NotPostsError(
            f"Cannot read {file.name} as a workbook: {error}. Save it again as xlsx or CSV."
        ) from None


def _blocks(file: File, sheet: str, skip: int) -> Iterator[Block]:
    numbered = enumerate(_sheets(file)[sheet].iter_rows(), 1)
    rows = islice(((line, row) for line, row in numbered if row != [""]), skip, None)
    while some := list(islice(rows, SAMPLE_ROWS)):
        filled = {line: list(map(_cell, row)) for line, row in some}
        yield Block(list(filled), list(filled.values()))


def _cell(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value)) if abs(value) < _EXACT_BELOW else f"{value:.14e}"
    return cell(value).replace("\r\n", "\n")
