import csv
import io

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stream import spreadsheet


def cells(*frames):
    out = io.BytesIO()
    spreadsheet.write_csv(frames, out)
    return list(csv.reader(io.StringIO(out.getvalue().decode("utf-8-sig"), newline="")))


@pytest.mark.parametrize(
    "text", ["=HYPERLINK(1)", "@RailMinIndia hi", "+1", "-1", " =1", "1875000000000000123", "02412"]
)
def test_formulas_and_long_ids_are_marked_as_text_in_cells_lists_and_names(text):
    frame = pl.DataFrame({text: [text], "list": [[text]]})
    assert cells(frame) == [[f"'{text}", "list"], [f"'{text}", f"'{text}"]]


def test_numbers_and_plain_text_are_left_alone_under_one_header():
    frame = pl.DataFrame({"net": [-0.5], "text": ["'tis ट्रेन 12951"], "topics": [["a", "b"]]})
    assert cells(frame, frame) == [frame.columns, *[["-0.5", "'tis ट्रेन 12951", "a|b"]] * 2]


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.text("'=@-01 \t\r\n\",a") | st.from_regex(r"'{0,2}[0-9]{11,13}\n?", fullmatch=True))
def test_restore_undoes_the_marking(text):
    cell = cells(pl.DataFrame({"text": [text], "n": [1]}))[1][0]
    assert not cell.lstrip().startswith(("=", "@", "-"))
    assert spreadsheet.restore(cell) == text
