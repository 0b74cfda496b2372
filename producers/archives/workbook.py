"""Each visible sheet of an Excel or OpenDocument workbook as a table."""

from collections.abc import Iterator
from functools import partial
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
    try:
        with file.open_raw() as raw, CalamineWorkbook.from_filelike(raw) as book:
            sheets = [
                book.get_sheet_by_name(sheet.name, load_merged_cells=False)
                for sheet in book.sheets_metadata
                if sheet.visible == SheetVisibleEnum.Visible
            ]
    except CalamineError as error:
        raise NotPostsError(
            f"Cannot read {file.name} as a workbook: {error}. Save it again as xlsx or CSV."
        ) from None
    for sheet in sheets:
        if sheet.height:
            top = next(_blocks(sheet, 0)).rows
            at = columns.find_header(top, text_column)
            name = sheet.name if len(sheets) > 1 else None
            yield Table("workbook", top[at], partial(_blocks, sheet, at), top[:at], name)


def _blocks(sheet: CalamineSheet, skip: int) -> Iterator[Block]:
    rows = islice(enumerate(sheet.iter_rows(), 1), skip, None)
    while some := list(islice(rows, SAMPLE_ROWS)):
        some = [(line, row) for line, row in some if row != [""]]
        yield Block([line for line, _ in some], [list(map(_cell, row)) for _, row in some])


def _cell(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value)) if abs(value) < _EXACT_BELOW else f"{value:.14e}"
    return cell(value).replace("\r\n", "\n")
