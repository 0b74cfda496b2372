import pytest

from producers.filter import Filter
from stream.events import Deletion, Post
from stream.watch import Watch

WATCH = Watch(
    name="w",
    hashtags=("#RailMadad", "भारतीयरेल", "ज़ोन"),
    accounts=("RailMinIndia",),
    phrases=("hakuna maji", "c++"),
)


def post(text, **fields):
    return Post(watch="w", source="x", post_id="1", text=text, **fields)


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("help #railmadad, now", True),
        ("#late#RAILMADAD", True),
        ("#RailMadadApp", False),
        ("railmadad", False),
        ("https://a.example/#RailMadad", False),
        ("https://a.example/#RailMadad #RailMadad", True),
        ("#भारतीयरेल।", True),
        ("#भारतीयरेलें", False),
        ("#\u095bोन", True),
        (".@railminindia: help", True),
        ("@RailMinIndia_fan", False),
        ("me@railminindia.example", False),
        ("Leo HAKUNA\nmaji!", True),
        ("hakuna majibu", False),
        ("c++", True),
        ("", False),
    ],
)
def test_terms_match_whole_in_any_case_outside_links(text, kept):
    assert Filter.of(WATCH).matches([post(text)]) == [kept]


def test_authors_and_listed_hashtags_match_and_other_events_pass():
    events = [
        post("a", author="RailMinIndia"),
        Deletion(watch="w", source="x", post_id="1"),
        post("b", hashtags=("railMadad",)),
    ]
    assert Filter.of(WATCH).keep([post("other"), *events]) == events
    assert Filter.of(WATCH).keep([]) == []
    assert Filter().keep(events) == [events[1]]
