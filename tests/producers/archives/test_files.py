import bz2
import gzip
import io
import lzma
import zipfile
from datetime import UTC, datetime
from xml.sax.saxutils import escape

import pytest
import zstandard

from producers.archives.dataset import read_dataset
from stream.builtin import BUILT_IN
from stream.errors import TracksideError

CSV = b"text\nlate\ndirty\n"
OPEN_XML = "http://schemas.openxmlformats.org"
RELATIONS = f"{OPEN_XML}/officeDocument/2006/relationships"


def zipped(members):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return out.getvalue()


def workbook(**sheets):
    """An xlsx file. Floats are shown as dates."""

    def cell(value):
        if isinstance(value, str):
            return f'<c t="inlineStr"><is><t>{escape(value)}</t></is></c>'
        return f'<c s="{int(isinstance(value, float))}"><v>{value}</v></c>'

    def relation(name, kind, target):
        return f'<Relationship Id="{name}" Type="{RELATIONS}/{kind}" Target="{target}"/>'

    listed = "".join(f'<sheet name="{name}" r:id="{name}"/>' for name in sheets)
    related = "".join(relation(name, "worksheet", f"worksheets/{name}.xml") for name in sheets)
    book = relation("book", "officeDocument", "xl/workbook.xml")
    parts = {
        "_rels/.rels": f"<Relationships>{book}</Relationships>",
        "xl/workbook.xml": f'<workbook xmlns:r="{RELATIONS}"><sheets>{listed}</sheets></workbook>',
        "xl/_rels/workbook.xml.rels": f"<Relationships>{related}</Relationships>",
        "xl/styles.xml": '<styleSheet><cellXfs><xf/><xf numFmtId="22"/></cellXfs></styleSheet>',
    }
    for name, rows in sheets.items():
        data = "".join(f"<row>{''.join(map(cell, row))}</row>" for row in rows)
        parts[f"xl/worksheets/{name}.xml"] = f"<worksheet><sheetData>{data}</sheetData></worksheet>"
    return zipped(parts)


@pytest.mark.parametrize(
    "pack",
    [
        gzip.compress,
        bz2.compress,
        lzma.compress,
        lambda content: zstandard.compress(content[:7]) + zstandard.compress(content[7:]),
        lambda content: zipped({"a/posts.csv.gz": gzip.compress(content), "__MACOSX/._a": "x"}),
    ],
)
def test_compression_is_recognised_by_content(read, pack):
    assert read(pack(CSV), "download").rows == read(CSV).rows


@pytest.mark.parametrize("pack", [gzip.compress, zstandard.compress])
def test_a_cut_off_download_keeps_its_posts_and_says_so(read, pack):
    texts = [f"post {number * 7919 % 100_003}" for number in range(40_000)]
    result = read(pack("\n".join(["text", *texts]).encode())[:-2_000])
    assert len(result.posts) > 20_000
    assert result.texts == texts[: len(result.posts)]
    assert result.rejected[-1] == "posts.csv:end"


def test_an_account_archives_zip_gives_only_the_accounts_posts(read):
    tweets = 'window.YTD.tweets.part0 = [{"tweet": {"id_str": "11", "full_text": "late"}}]'
    private = 'window.YTD.direct_messages.part0 = [{"text": "secret"}]'
    members = {"data/tweets.js": tweets, "data/direct-messages.js": private, "README.txt": "Hi"}
    assert read(zipped(members), "archive.zip").texts == ["late"]


def test_folders_and_patterns_are_read_in_order_passing_over_other_files(read_path, tmp_path):
    (tmp_path / "b").mkdir()
    files = {"a[1].csv": "text\none", "b/c.csv": "text\ntwo", "counts.csv": "day,n\n1,2"}
    for name, content in (files | {"README.txt": "About", ".hidden": "x"}).items():
        (tmp_path / name).write_text(content)
    assert read_path(tmp_path).texts == read_path(tmp_path / "**/*.csv").texts == ["one", "two"]
    assert read_path(tmp_path / "a[1].csv").texts == ["one"]
    with pytest.raises(TracksideError, match="--text-column"):
        read_path(tmp_path / "a[1].csv", tmp_path / "counts.csv")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "is empty"),
        (b"%PDF-1.7 text", "not a table"),
        (bytes(range(256)) * 4, "not a table"),
        (zipped({"a.csv": CSV})[:-10], "cut off or damaged"),
        (zipped({"xl/workbook.xml": "broken"}), "as a workbook"),
        (gzip.compress(CSV)[:11], "damaged"),
    ],
    ids=range(6),
)
def test_what_is_no_file_of_posts_gets_a_message(read, content, message):
    with pytest.raises(TracksideError, match=message):
        read(content)


def test_a_workbook_is_read_below_its_titles_on_every_sheet_of_posts(read):
    titles = [["Source URL", "https://www.facebook.com/a/posts/1"], ["Timezone", "UTC"], []]
    header = ["", "Name (click to view profile)", "Date", "Comment"]
    result = read(
        workbook(
            About=[["Exported on Monday"]],
            First=[*titles, header, [1, "Juma", 45407.5, "Hakuna maji"], ["Total"]],
            Second=[["Comment"], [139]],
        ),
        "a.xlsx",
    )
    assert (result.texts, result.rejected) == (["Hakuna maji", "139"], ["a.xlsx[First]:6"])
    post, noon = result.posts[0], datetime(2024, 4, 25, 12, tzinfo=UTC)
    assert (post.source, post.author, post.posted_at) == ("facebook", "Juma", noon)


def test_ids_that_a_workbook_holds_as_numbers_are_not_trusted(read):
    rows = [["tweet_id", "text"], [1875000000000000123, "late"], [1875000000000000124, "late"]]
    assert len(set(read(workbook(Posts=rows), "a.xlsx").ids)) == 2


def test_a_dataset_has_every_column_beside_the_recognised_ones(tmp_path):
    path = tmp_path / "labelled.jsonl"
    path.write_text(
        '{"tweet": "a &amp; b", "labels": ["x", "y"], "image_id": "i1", "date": "2024-04-25"}\n'
        'broken\n{"tweet": "", "urgent": 1, "user": {"name": "asha"}}\n'
    )
    dataset = read_dataset(path, BUILT_IN["general"])
    assert dataset.columns.select("labels", "urgent").rows() == [("x|y", ""), ("", "1")]
    assert dataset.posts.rows() == [
        (1, "a & b", datetime(2024, 4, 25, tzinfo=UTC), None, "i1"),
        (3, "", None, "asha", None),
    ]
