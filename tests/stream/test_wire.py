import json
from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stream import wire
from stream.errors import BadRecordError
from stream.events import Deletion, Post, Reject
from stream.frames import to_frame
from tests.support.posts import post

quick = settings(max_examples=150, derandomize=True, deadline=None, database=None)
names = st.text(st.characters(exclude_characters="\0", codec="utf-8"), min_size=1, max_size=20)
times = st.datetimes(datetime(1971, 1, 1), datetime(2199, 1, 1), timezones=st.just(UTC))  # noqa: DTZ001
posts = st.builds(
    Post,
    watch=names,
    source=names,
    post_id=names,
    text=st.text(),
    posted_at=st.none() | times,
    author=st.none() | names,
    version=st.integers(0, 2**63 - 1),
)
values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text() | times.map(datetime.isoformat),
    lambda inner: st.lists(inner, max_size=2),
    max_leaves=3,
)
MINIMAL = {"type": "post.v1", "watch": "w", "source": "s", "post_id": "1", "text": "t"}


def decode(**fields):
    return wire.decode(json.dumps(MINIMAL | fields).encode())


@quick
@given(posts)
def test_a_post_survives_the_wire_and_the_table(sent):
    assert wire.decode(wire.encode(sent)) == sent
    row = to_frame([sent]).row(0, named=True)
    assert (row["post_id"], row["posted_at"], row["version"]) == (
        sent.post_id,
        sent.posted_at,
        sent.version,
    )


@quick
@given(st.sampled_from(Post.__struct_fields__), values)
def test_any_value_in_any_field_is_storable_or_a_bad_record(field, value):
    try:
        decoded = decode(**{field: value})
    except BadRecordError as error:
        assert str(error)
    else:
        assert to_frame([decoded]).height == 1


@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        ({"post_id": 1875000000000000123}, "post_id"),
        ({"post_id": ""}, "post_id must be"),
        ({"source": "x" * 201}, "source must be"),
        ({"posted_at": "2026-03-02T09:15:00"}, "UTC offset"),
        ({"posted_at": "0001-01-01T00:00:00+05:30"}, "year"),
        ({"text": "a" * 200_001}, "longer than"),
        ({"padding": "a" * 1_000_000}, "larger than"),
        ({"type": "post.v2"}, "post.v2"),
    ],
)
def test_a_bad_record_names_its_cause(fields, reason):
    with pytest.raises(BadRecordError, match=reason):
        decode(**fields)


def test_only_half_a_character_is_replaced():
    assert decode(text="😡 \\ud83d cut \ud83d").text == "😡 \\ud83d cut \ufffd"


def test_a_post_and_its_deletion_share_a_key():
    assert wire.key(post(1)) == wire.key(Deletion(watch="railway", source="x", post_id="1"))


def test_an_event_too_large_for_kafka_travels_as_a_reject():
    reject = wire.decode(wire.encode(post(1, "\x01" * 200_000)))
    assert isinstance(reject, Reject)
    assert reject.raw.startswith(b'{"type":"post.v1"')


def test_hashtags_come_from_the_text_and_the_platform_but_not_from_links():
    text = "#RailMadad, #railmadad #भारतीयरेल https://a.example/#link #1 &#39; #" + "a" * 101
    text += " #\ufe0f\u20e3 Awww.#Thanks"
    tags = to_frame([post(1, text, hashtags=("#Listed", "not one"))])["hashtags"][0].to_list()
    assert tags == ["railmadad", "भारतीयरेल", "thanks", "listed"]
