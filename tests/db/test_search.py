from dataclasses import replace
from datetime import timedelta
from itertools import count

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from db import search, search_index, search_terms
from db.corrections import correct
from db.erasure import erase
from db.reading import snapshot
from db.selection import Selection
from tests.support.helpers import query
from tests.support.posts import NOON, post, store

EVERYTHING = Selection("railway", undated=True)


def index(database):
    while search_index.build_next(database, wait_seconds=0):
        pass


def found(database, words="", most=1_000, **filters):
    """The ids of every page."""
    selection, ids, after = replace(EVERYTHING, query=words, **filters), [], None
    with snapshot(database) as reading:
        while True:
            page = search.find(reading, selection, most, after)
            ids += [each.post_id for each in page.posts]
            if (after := page.more) is None:
                return ids


def at(minutes):
    return NOON + timedelta(minutes=minutes)


TEXTS = {
    "toilets": "The TOILETS are filthy",
    "glued": "pnr2345678901of train12951",
    "hindi": "ट्रेन में पानी नहीं है।",
    "phrase": "no   water since noon",
    "apart": "water? No.",
    "tag": "#WorstService 😡 I don’t care",
    "signs": r"100% (a+b) \d ' OR 1=1 --",
}
SEARCHES = {
    "toilet": {"toilets"},
    "toil": set(),
    "2345678901": {"glued"},
    "12951 train": {"glued"},
    "1295": set(),
    "पानी है": {"hindi"},
    "पान": set(),
    "no water": {"phrase", "apart"},
    '"no water"': {"phrase"},
    "“no water”": {"phrase"},
    "worstservice": {"tag"},
    "#worstservice": {"tag"},
    "#water": set(),
    "😡": {"tag"},
    "don't": {"tag"},
    "(a+b)": {"signs"},
    r"\d": {"signs"},
    "%": {"signs"},
    "water zzyzx": set(),
}


@pytest.mark.parametrize("indexed", [False, True])
def test_a_search_finds_whole_words_and_phrases_with_or_without_the_index(database, indexed):
    store(database, *(post(k, text, posted_at=at(n)) for n, (k, text) in enumerate(TEXTS.items())))
    if indexed:
        index(database)
    assert {words: set(found(database, words)) for words in SEARCHES} == SEARCHES


def test_pages_hold_each_post_once_newest_first_and_those_without_a_time_last(database):
    times = [at(3_000), at(5), at(5), at(5), at(0), at(-90_000), None, None, None]
    store(database, *(post(9 - n, posted_at=time) for n, time in enumerate(times)))
    index(database)
    for words in ("", "fan"):
        assert found(database, words, most=2) == list("987654321")


def test_posts_that_arrive_among_indexed_ones_are_found_in_order(database):
    store(database, *(post(n, posted_at=at(n)) for n in (1, 3, 5)))
    index(database)
    store(database, post(2, posted_at=at(2)), post(4, posted_at=at(4)))
    assert found(database, "fan") == list("54321")


def test_the_index_narrows_a_search_to_the_seconds_that_hold_every_term(database):
    store(database, *(post(n, "fan broken", posted_at=at(n)) for n in range(300)))
    store(database, post("rare", "fan biryani", posted_at=at(7.5)), trains=["12951"], urgent=True)
    index(database)
    second = int(at(7.5).timestamp())
    with snapshot(database) as reading:
        for narrowed in ({"query": "fan biryani"}, {"train": "12951"}, {"urgent": True}):
            spans = search.spans(reading, replace(EVERYTHING, **narrowed))
            assert list(spans) == [[(second, second + 1)]]
        assert list(search.spans(reading, replace(EVERYTHING, query="zzyzx"))) == []
    assert len(found(database, "fan")) == 301


def test_edits_and_corrections_are_found_by_what_they_now_say(database):
    store(database, post(1, "old words"), post(2, posted_at=at(5_000)))
    index(database)
    store(database, post(1, "new words", version=1))
    correct(database, "railway", "x", "2", topics=["water"])
    for _ in ("before the index has caught up", "and after"):
        assert (found(database, "old"), found(database, "new")) == ([], ["1"])
        assert found(database, topic="water") == ["2"]
        index(database)


def test_an_erased_post_leaves_nothing_in_the_index(database, database_url):
    store(database, post(1))
    index(database)
    erase(database, ["1"], [], source="x", watch=None)
    assert query(database_url, "SELECT * FROM store.search_index") == []


def test_a_post_erased_during_a_build_does_not_reach_the_index(database, database_url, monkeypatch):
    store(database, post(1))
    encode = search_terms.encode

    def encode_and_erase(batches):
        shards = encode(batches)
        erase(database, ["1"], [], source="x", watch=None)
        return shards

    monkeypatch.setattr(search_terms, "encode", encode_and_erase)
    assert search_index.build_next(database)
    assert query(database_url, "SELECT * FROM store.search_index") == []


def test_a_search_that_runs_out_of_time_goes_on_from_where_it_paused(database, monkeypatch):
    days = [at(1_440 * day + minutes) for day in range(3) for minutes in (0, 1)]
    store(database, *(post(n, posted_at=time) for n, time in enumerate(days)))
    monkeypatch.setattr(search, "_PATIENCE_SECONDS", -1)
    with snapshot(database) as reading:
        assert search.find(reading, replace(EVERYTHING, query="fan"), 10).paused
    assert found(database, "fan") == list("543210")


def test_the_index_never_changes_what_a_search_finds(database):
    pieces = st.sampled_from([*"aAsSßẞİıΣσς_1 #.’'😡।ा", "bus", "class", "पानी", "\n", "ﬁ", "é"])
    texts = st.lists(pieces, min_size=1, max_size=6).map("".join)
    days = count()

    @settings(max_examples=40, deadline=None, derandomize=True, suppress_health_check=HealthCheck)
    @given(st.lists(texts, min_size=1, max_size=6))
    def check(written):
        day = NOON + timedelta(days=next(days))
        times = (day + timedelta(seconds=n) for n in count())
        store(
            database, *(post(f"{day}{n}", t, posted_at=next(times)) for n, t in enumerate(written))
        )
        asked = [form for t in written for form in (t, t.upper(), t.lower(), t[1:], t[:-1])]
        scanned = [found(database, words, start=day) for words in asked]
        assert all(f"{day}{n}" in ids for n, ids in enumerate(scanned[::5]))
        index(database)
        assert [found(database, words, start=day) for words in asked] == scanned

    check()
