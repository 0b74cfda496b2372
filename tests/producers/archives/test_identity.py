from collections import Counter
from hashlib import blake2b

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from producers.archives.occurrences import Occurrences

ID = "1875000000000000123"


def keys(result):
    return {(post.source, post.post_id) for post in result.posts}


@pytest.mark.parametrize("cell", [ID, f"'{ID}", f'"=""{ID}"""', f"{ID}t", f"x{ID}", f"ID: {ID}"])
def test_a_long_id_keeps_every_digit_and_gets_its_platform(read, cell):
    assert keys(read(f"id,text\n{cell},late\n")) == {("x", ID)}


def test_a_json_number_keeps_every_digit(read):
    assert read([{"id": int(ID), "text": "late"}]).ids == [ID]


@pytest.mark.parametrize("damaged", ["1.80E+18", '"1,80E+18"', "1.8e+18", "1800000000000000000"])
def test_posts_whose_ids_a_spreadsheet_damaged_are_not_merged(read, damaged):
    assert len(keys(read(f"tweet_id,text\n{damaged},a\n{damaged},b\n{damaged},b\n"))) == 3


@pytest.mark.parametrize("damaged", ["1.80E+18", "1800000000000000000", ""])
def test_a_link_restores_a_damaged_id_so_that_true_repeats_merge(read, damaged):
    rows = [("late", "11"), ("dirty", "22"), ("late", "11")]
    content = "id,text,href\n" + "".join(
        f"{damaged},{text},https://twitter.com/a/status/18000000000000000{end}?s=20\n"
        for text, end in rows
    )
    assert read(content).ids == [f"18000000000000000{end}" for _, end in rows]


def test_a_facebook_comment_has_the_same_id_from_its_link_as_from_the_api(read):
    link = "https://www.facebook.com/1/posts/1015/?comment_id=77&reply_comment_id=88"
    scraped = read(f"id,text,commentUrl\nY29tbWVudDoxMDE1Xzg4,Asante,{link}\n")
    from_api = read([{"id": "1015_88", "message": "Asante", "created_time": "2024-04-25"}])
    assert keys(scraped) == keys(from_api) == {("facebook", "1015_88")}


@pytest.mark.parametrize(
    ("column", "parent"), [("id", ID), ("post_id", ID), ("url", f"https://x.com/a/status/{ID}")]
)
def test_the_post_that_comments_stand_under_does_not_lend_them_its_id(read, column, parent):
    assert len(keys(read(f"{column},comment\n{parent},a\n{parent},b\n{parent},b\n"))) == 3


def test_identical_rows_are_two_posts_with_the_same_ids_on_every_replay(read):
    first = read("comment\nAsante\nAsante\n")
    assert len(keys(first)) == 2
    assert keys(read("Comment;Likes\r\nAsante;1\r\nAsante;\r\n".encode("utf-16"), "b")) == keys(
        first
    )


def test_ids_made_from_content_never_change(read):
    """Users have these stored: a change would double their posts at the next replay."""
    assert read("comment\nAsante\nAsante\n").ids == [
        "0356af7da5ea557403a8",
        "0356af7da5ea557403a8-2",
    ]


@pytest.mark.parametrize("ids", [("", ""), ("1", "2"), ("a1", "a2"), ("1001", "5002")])
def test_two_files_never_swallow_each_others_posts(read, ids):
    one = read("id,text\n{},Asante\n{},Hakuna maji\n".format(*ids))
    other = read("id,text\n{},Karibu\n{},Asante\n".format(*ids))
    assert len(keys(one) | keys(other)) == 4


def test_a_file_that_has_grown_adds_only_its_new_rows(read):
    content = "text\nAsante\nKaribu\nPole\n"
    assert keys(read(content)) < keys(read(content + "Asante\n"))


def test_exports_that_overlap_agree_on_posts_with_an_author_and_a_time(read):
    shared = "Juma,2024-04-25 10:00,Asante\n"
    older = read(f"id,name,date,text\n1,{shared}2,Neema,2024-04-24 09:00,Pole\n")
    newer = read(f"id,name,date,text\n1,Ali,2024-04-26 08:00,Asante\n2,{shared}")
    assert len(keys(older) | keys(newer)) == 3


def test_a_post_saved_before_and_after_an_edit_keeps_its_id(read):
    other = "1875000000000000457"
    assert read(f"tweet_id,text\n{ID},lat\n{ID},late\n{other},b\n").ids == [ID, ID, other]


def test_a_short_id_still_merges_true_repeats(read):
    assert len(keys(read("id,text\nc1,a\nc2,a\nc1,a\n"))) == 2


def test_an_import_is_named_after_the_file_and_its_content(read):
    def import_id(content):
        return read(content).posts[0].import_id

    assert import_id("text\na\n").startswith("posts.csv@")
    assert import_id("text\na\n") == import_id("text\na\n") != import_id("text\nb\n")


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.lists(st.lists(st.integers(0, 9), min_size=1)))
def test_occurrences_are_counted_across_batches(batches):
    occurrences, seen = Occurrences(), Counter()
    for batch in batches:
        digests = [blake2b(bytes([row]), digest_size=16).digest() for row in batch]
        for digest, made in zip(digests, occurrences.ids(digests), strict=True):
            seen[digest] += 1
            assert made == digest[:10].hex() + (f"-{seen[digest]}" if seen[digest] > 1 else "")
