"""The websockets client against the stand-in for Jetstream."""

import json
from contextlib import suppress
from datetime import timedelta
from functools import partial

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from producers.bluesky import listener, parse
from producers.bluesky.kept import Kept
from producers.replay import replay_path
from stream.errors import BadRecordError, TracksideError
from stream.events import Deletion, Gap, Heartbeat, Post, Reject
from stream.watch import Watch
from tests.support.helpers import wait_until
from tests.support.jetstream_server import ASHA, V2_PATH, JetstreamServer, as_v2

HOUR = 3_600


@pytest.fixture
def sky(clock):
    with JetstreamServer(clock) as server:
        yield server


@pytest.fixture
def listening(running, sky, tmp_path):
    def start(url=None, watches=None):
        return running(
            "bluesky", partial(listener.listen, url or sky.url, folder=tmp_path), watches
        )

    return start


def _settle(sky, sink):
    """Return once everything published so far is dealt with."""
    marker = f"{len(sky.messages)} #RailHelp"
    sky.post(marker)
    sink.await_text(marker)


def _message(record, time_us=1_773_122_400_000_000):
    commit = {"operation": "create", "collection": parse.COLLECTION, "rkey": "3k", "record": record}
    return json.dumps(
        {"did": ASHA, "time_us": time_us, "kind": "commit", "commit": commit}
    ).encode()


@pytest.mark.parametrize(
    ("path", "parameter"), [("/subscribe", "wantedCollections"), (V2_PATH, "collections")]
)
def test_keeps_the_posts_with_a_watchs_terms(listening, sky, sink, path, parameter):
    tag = {"$type": "app.bsky.richtext.facet#tag", "tag": "RailHelp"}
    with listening(sky.host + path):
        sky.post("My cat is asleep")
        sky.post("#RailHelpApp is something else")
        sky.post("In a facet", facets=[{"features": [tag]}])
        sky.post("Listed apart", tags=["railhelp"], reply={"parent": {"uri": "at://parent"}})
        rkey = sky.post("Tea &amp; no water #railhelp")
        post = sink.await_text("Tea &amp; no water #railhelp")
        wait_until(lambda: sink.of(Heartbeat))
    assert sink.texts() == {"In a facet", "Listed apart", post.text}
    assert post.post_id == f"at://{ASHA}/app.bsky.feed.post/{rkey}"
    assert (post.watch, post.source, post.author, post.origin) == ("rail", "bluesky", ASHA, "live")
    assert sink.await_text("Listed apart").reply_to == "at://parent"
    assert sky.queries[0][parameter] == "app.bsky.feed.post"


def test_only_deletions_of_our_posts_are_passed_on_even_after_a_restart(
    listening, sky, sink, clock
):
    with listening():
        ours, strangers = sky.post("Dirty coach #RailHelp"), sky.post("My cat")
        _settle(sky, sink)
        clock.now += 60
        _settle(sky, sink)
    sky.delete(strangers)
    sky.delete(ours, did="did:plc:another")
    sky.delete(ours)
    with listening():
        _settle(sky, sink)
    assert [event.post_id for event in sink.of(Deletion)] == [parse.post_id(ASHA, ours)]


def test_a_deleted_account_takes_its_posts_with_it(listening, sky, sink):
    with listening():
        keys = [sky.post(f"{text} #RailHelp", did="did:plc:gone") for text in "ab"]
        sky.post("c #RailHelp", did="did:plc:resting")
        sky.account("deactivated", did="did:plc:resting")
        sky.account("deleted", did="did:plc:gone")
        _settle(sky, sink)
    deleted = {event.post_id for event in sink.of(Deletion)}
    assert deleted == {parse.post_id("did:plc:gone", key) for key in keys}


def test_an_edit_replaces_the_post_even_without_the_terms(listening, sky, sink):
    with listening():
        sky.post("Solved", rkey=sky.post("Call me on 98765 #RailHelp"))
        edit = sink.await_text("Solved")
    first = sink.of(Post)[0]
    assert edit.post_id == first.post_id
    assert edit.version > first.version


def test_a_bad_message_is_rejected_only_if_it_concerns_a_watch(listening, sky, sink):
    with listening():
        sky.post(["a stranger's broken post"])
        sky.post("broken #RailHelp", facets="none")
        sky.post("cut \ud83d and \0 #RailHelp")
        sink.await_text("cut \ufffd and \0 #RailHelp")
    [reject] = sink.of(Reject)
    assert b"broken #RailHelp" in reject.raw


def test_reconnects_through_refusals_and_loses_nothing(listening, sky, sink):
    with listening():
        _settle(sky, sink)
        sky.refusals += [503, 429]
        sky.hang_up()
        sky.post("while away #RailHelp")
        sink.await_text("while away #RailHelp")
    assert not sky.refusals
    assert not sink.of(Gap)


def test_the_cursor_moves_only_after_delivery(listening, sky, sink, clock):
    sink.down = True
    with listening():
        wait_until(lambda: sky.connections)
        sky.post("unconfirmed #RailHelp")
        clock.now += HOUR
        sky.post("a stranger's post")
        wait_until(lambda: sink.unconfirmed)
    sink.down = False
    with listening():
        assert sink.await_text("unconfirmed #RailHelp").origin == "backfill"
    assert not sink.of(Gap)


def test_a_cursor_older_than_jetstream_keeps_is_a_gap(listening, sky, sink, clock):
    stopped_at = clock()
    with listening():
        _settle(sky, sink)
    for hour in range(1, 49):
        clock.now += HOUR
        sky.post(f"hour {hour} #RailHelp")
    with listening():
        sink.await_text("hour 48 #RailHelp")
    [gap] = sink.of(Gap)
    assert gap.started_at.timestamp() == stopped_at
    assert gap.ended_at - gap.started_at == timedelta(hours=12)
    assert "hour 12 #RailHelp" in sink.texts()


def test_a_watch_that_was_left_out_catches_up(listening, sky, sink, clock):
    rail, water = (Watch(name=n, hashtags=(t,)) for n, t in (("rail", "RailHelp"), ("w", "maji")))
    with listening(watches=[rail, water]):
        _settle(sky, sink)
    with listening(watches=[rail]):
        sky.post("Hakuna #maji")
        clock.now += HOUR
        _settle(sky, sink)
    with listening(watches=[rail, water]):
        assert sink.await_text("Hakuna #maji").watch == "w"


def test_a_wrong_path_names_the_setting(listening, sky):
    sky.refusals.append(404)
    with pytest.raises(TracksideError, match="TRACKSIDE_BLUESKY_URL"), listening() as run:
        run.result(20)


def test_a_line_cut_off_by_a_crash_hides_no_later_post(tmp_path):
    (tmp_path / "bluesky-kept.v1.jsonl").write_bytes(b'\n["0a1b", "3k')
    kept = Kept(tmp_path)
    kept.add(ASHA, "3k1", "rail")
    kept.save()
    assert Kept(tmp_path).of(ASHA) == {("3k1", "rail")}


@pytest.mark.parametrize(
    ("claimed", "expected"),
    [
        ("2026-03-10T11:00:00+05:30", "05:30"),
        ("2099-01-01T00:00:00Z", "06:00"),
        ("1999-01-01T00:00:00Z", "06:00"),
        ("2026-03-10T05:30:00", "06:00"),
        ("soon", "06:00"),
        (None, "06:00"),
    ],
)
def test_a_posts_own_time_stands_only_where_plausible(claimed, expected):
    post = parse.event(parse.decode(_message({"text": "", "createdAt": claimed})), "rail")
    assert post.posted_at.isoformat() == f"2026-03-10T{expected}:00+00:00"


_values = st.recursive(
    st.none() | st.integers() | st.text(max_size=5) | st.datetimes().map(lambda t: f"{t}Z"),
    lambda inner: (
        st.lists(inner, max_size=2)
        | st.dictionaries(st.sampled_from(["features", "tag", "parent", "uri"]), inner, max_size=2)
    ),
    max_leaves=4,
)


@settings(derandomize=True, deadline=None)
@given(
    st.text(),
    st.dictionaries(st.sampled_from(["createdAt", "tags", "facets", "reply"]), _values),
    st.integers() | st.integers(1, 2**52),
)
def test_any_record_is_a_post_with_its_text_or_a_bad_record(text, fields, time_us):
    with suppress(BadRecordError):
        assert (
            parse.event(parse.decode(_message({"text": text, **fields}, time_us)), "w").text == text
        )


@pytest.mark.parametrize("version", [dict, as_v2], ids=["v1", "v2"])
def test_an_archive_replays_as_the_live_source_reads_it(listening, sky, sink, tmp_path, version):
    with listening():
        sky.account("deactivated")
        sky.delete("a-strangers-post")
        _settle(sky, sink)
    archive = tmp_path / "saved.jsonl"
    archive.write_text("".join(json.dumps(version(message)) + "\n" for message in sky.messages))
    counts = replay_path(archive, Watch(name="rail"), sink)
    assert (counts.read, counts.rejected) == (1, 0)
    live, replayed = ((p.source, p.post_id, p.text, p.posted_at, p.url) for p in sink.of(Post))
    assert live == replayed
    assert not sink.of(Deletion)
