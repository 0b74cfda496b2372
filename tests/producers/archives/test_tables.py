import csv
import io
from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from producers.archives import delimited, text
from stream.errors import TracksideError

HEADER = ["tweet_id", "created_at", "username", "text"]
ROWS = [
    ["1875000000000000123", "2024-04-25 10:15:00", "asha", "Late, again – the café’s shut"],
    ["1875000000000000457", "2024-04-03 18:05:00", "zoë", 'He said "no water";\nin S5'],
]
EXPECTED = [
    ("x", ROWS[0][0], datetime(2024, 4, 25, 4, 45, tzinfo=UTC), "asha", ROWS[0][3]),
    ("x", ROWS[1][0], datetime(2024, 4, 3, 12, 35, tzinfo=UTC), "zoë", ROWS[1][3]),
]


def saved(rows=(HEADER, *ROWS), **dialect):
    out = io.StringIO()
    csv.writer(out, **{"lineterminator": "\n", **dialect}).writerows(rows)
    return out.getvalue()


WAYS = {
    "plain": saved(),
    "bom": saved().encode("utf-8-sig"),
    "utf-16": saved(delimiter="\t").encode("utf-16"),
    "utf-16 without a mark": saved().encode("utf-16-le"),
    "windows-1252": saved().encode("cp1252"),
    "semicolons": saved(delimiter=";"),
    "bars": saved(delimiter="|"),
    "excel's hint": "sep=;\n" + saved(delimiter=";"),
    "crlf": saved().replace("\n", "\r\n"),
    "cr": saved().replace("\n", "\r"),
    "cr between rows only": saved(lineterminator="\r", quoting=csv.QUOTE_ALL),
    "python on windows": saved(lineterminator="\r\r\n"),
    "titles": "Comments\nExported on,3 May\n\n" + saved(),
    "padded titles": "Comments,,,\n,,,\n" + saved() + ",,,\n",
    "header case": saved([["Tweet ID", "Created At", " USERNAME ", "Text"], *ROWS]),
    "pandas index": saved([["", *HEADER], *([n, *row] for n, row in enumerate(ROWS))]),
    "joined files": saved([HEADER, ROWS[0], HEADER, ROWS[1]]),
    "no last line end": saved().rstrip(),
    "guarded ids": saved().replace("\n1875", "\n'1875"),
}


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("name", ["posts.csv", "download"])
def test_the_same_posts_saved_another_way_give_the_same_rows(read, way, name):
    result = read(WAYS[way], name)
    assert (result.rows, result.rejected) == (EXPECTED, [])


@pytest.mark.parametrize(
    ("header", "used"),
    [
        ("Tweet Id,Datetime,Username,Text", "text: Text, id: Tweet Id, time: Datetime"),
        ("id,user_created,user_name,text", "text: text, id: id, author: user_name"),
        ("cid,commentDate,ownerUsername,commentText", "time: commentDate, author: ownerUsername"),
        ("list1_id,list1_date,list1_name,list1_text", "time: list1_date, author: list1_name"),
        ("id,date,author/userName,Comment (English)", "author: author/userName"),
        ("id,Tarehe,Jina,Maoni", "text: Maoni, id: id, time: Tarehe, author: Jina"),
        ("id,date,comments,caption", "text: caption"),
    ],
)
def test_columns_are_found_by_their_usual_names(read, header, used):
    assert used in read(f"{header}\n1875000000000000123,2024-04-25,17,No water\n").description


def test_a_comment_is_preferred_to_the_post_that_it_stands_under(read):
    assert read("Post Text,Comment\nNew pipes,Hakuna maji\n").texts == ["Hakuna maji"]


def test_no_clear_text_column_lists_the_columns_and_names_the_option(read):
    with pytest.raises(TracksideError, match=r"columns are: Field1, Field2\..*--text-column"):
        read("Field1,Field2\nasha,train late\n")


def test_options_name_columns_in_any_case_or_by_number(read):
    result = read("Field1,Field2\nasha,late\n", columns={"text": "field2", "author": "1"})
    assert [(post.author, post.text) for post in result.posts] == [("asha", "late")]
    assert read("asha,late\nravi,dirty\n", columns={"text": "2"}).texts == ["late", "dirty"]
    with pytest.raises(TracksideError, match="no column 'body'"):
        read("text\nlate\n", columns={"text": "body"})


def test_quotes_in_tab_separated_text_are_just_characters(read):
    texts = ['"opens only', "plain", 'closes only"', '"whole"', '"a" and "b"']
    content = "label\ttext\n" + "".join(f"real\t{one}\n" for one in texts)
    assert read(content, "train.txt").texts == texts


def test_a_bad_row_is_rejected_by_its_line_and_the_rest_goes_on(read):
    result = read('n,text,x\n1,"two\nlines",a\n2,b,c,d,e\n3\n4,"open, never closed\n5,"ok, ok",a\n')
    assert result.texts[0] == "two\nlines"
    assert result.texts[-1] == "ok, ok"
    assert result.rejected == ["posts.csv:4", "posts.csv:5"]
    assert result.rejects[0].raw == b"2,b,c,d,e"
    assert len(result.posts) == 3


@pytest.mark.parametrize("last", ['2,"the train wa', "2,the train wa"])
def test_a_last_row_that_is_cut_off_is_rejected(read, last):
    result = read(f"n,text,user\n1,late,asha\n{last}")
    assert (result.texts, result.rejected) == (["late"], ["posts.csv:3"])


@pytest.mark.parametrize(
    ("row", "meant"),
    [
        ("late, dirty, hot,asha", "late, dirty, hot"),
        (r'"the \"express\", late",asha', 'the "express", late'),
        ("thanks\rsee you,asha", "thanks\rsee you"),
        ("no author", "no author"),
        (r"C:\new \N" + "\0,asha", r"C:\new \N" + "\0"),
    ],
)
def test_sloppy_rows_are_read_as_they_were_meant(read, row, meant):
    assert read(f"text,user\n{row}\nnext,ravi\n").texts == [meant, "next"]


def test_a_row_without_words_is_a_post_only_if_someone_posted_it(read):
    content = "n,user,text\n1,asha,\nTotal,,\n"
    assert (read(content).texts, read(content).rejected) == ([""], ["posts.csv:3"])
    assert read(content, to_store=False).texts == ["", ""]


@pytest.mark.parametrize(
    "lines",
    [
        ["train late, again"],
        ["late, dirty", "slow, hot"],
        ["no comment, thanks", "Message", '"Quoted" start', "a;b"],
        ["[URGENT] doctor needed", "{sigh}"],
        ["Asante", "Comment", "Karibu"],
        ["@a the train is late,again", "@b the fan is off,sir"],
    ],
)
def test_plain_text_is_one_post_a_line(read, lines):
    assert read("\n".join(lines) + "\n\n", "notes.txt").texts == lines


def test_a_csv_of_one_column_needs_no_header(read):
    assert read('"late, again"\ndirty\n').texts == ["late, again", "dirty"]


def test_only_texts_from_x_are_unescaped_and_only_once(read):
    row = "I typed &amp;lt; &lt;3 a.example/?a&copy=2"
    assert read(f"tweet\n{row}\n").texts == ["I typed &lt; <3 a.example/?a&copy=2"]
    assert read(f"comment\n{row}\n").texts == [row]


def test_reposts_and_media_are_read_but_a_count_of_reposts_is_no_flag(read):
    posts = read("tweetText,imageId(s),Retweet\nRT @a: late,boston_01 ,0\nlate,,1\n").posts
    assert [(post.is_repost, post.media) for post in posts] == [(True, "boston_01"), (False, None)]


def test_an_accent_after_a_long_run_of_ascii_still_decides_the_encoding(read):
    content = "text\n" + ("a plain post " * 20 + "\n") * 2_000 + "café\n"
    assert read(content.encode("cp1252")).texts[-1] == "café"


def test_one_damaged_byte_does_not_garble_utf8(read):
    content = b"text\nbad \xe9 byte\n" + "ट्रेन लेट\n".encode()
    assert read(content).texts == ["bad \ufffd byte", "ट्रेन लेट"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("post", ["😡" * 3_000, "a" + "😡" * 3_000, "ट्रेन"], ids=range(3))
def test_a_file_with_no_latin_letters_is_not_misread(read, encoding, post):
    assert read(post.encode(encoding), "a.txt").texts == [post]


def test_another_encoding_can_be_named(read):
    assert read("text\nشكرا\n".encode("cp1256"), encoding="cp1256").texts == ["شكرا"]


def test_a_record_past_the_limit_is_rejected_alone(read, monkeypatch):
    monkeypatch.setattr(text, "MAX_RECORD_CHARACTERS", 300_000)
    monkeypatch.setattr(delimited, "MAX_RECORD_CHARACTERS", 300_000)
    result = read(f"text,x\nlate,1\nfine,{'a' * 900_000}\n{'b' * 200_001},1\ndirty,1\n")
    assert result.texts == ["late", "dirty"]
    assert sorted(result.rejected) == ["posts.csv:3", "posts.csv:4"]


LETTERS = st.characters(exclude_categories=["C"]) | st.sampled_from(',;"\n\t| ')
TEXTS = st.text(LETTERS, min_size=1).filter(str.strip)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(TEXTS, min_size=1, max_size=8), st.sampled_from(",;\t"))
def test_whatever_a_csv_writer_saves_comes_back(read, encoding, texts, delimiter):
    rows = [["user", "comment", "likes"], *(["asha", one, "1"] for one in texts)]
    assert read(saved(rows, delimiter=delimiter).encode(encoding)).texts == texts


def test_rows_and_line_numbers_survive_the_edges_of_pieces(read):
    texts = [f"post {n}\n" + "word, " * (n % 50) for n in range(5_000)]
    result = read(saved([["text", "x"], *([one, "1"] for one in texts), ["a", "b", "c"]]))
    assert (result.texts, result.rejected) == (texts, ["posts.csv:10002"])


@settings(derandomize=True, max_examples=300, deadline=None)
@given(
    st.lists(
        st.sampled_from([*',;"\n\r\t{}[]: \\1é\0', "text", "id", "date", '"text":', "1/2/24"])
    ),
    st.sampled_from(["a.csv", "a.txt", "a.json"]),
)
def test_any_content_gives_posts_or_one_clear_message(read, parts, name):
    try:
        result = read("".join(parts), name)
    except TracksideError as error:
        assert name in str(error)
    else:
        assert all(post.post_id and post.origin == "replay" for post in result.posts)
