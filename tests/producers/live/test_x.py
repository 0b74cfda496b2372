"""tweepy against the stand-in for X."""

import json
from itertools import pairwise

import pytest

from producers.x import listener, rules
from producers.x.api import Api
from producers.x.faults import Backoff, FaultError, Kind
from producers.x.ledger import Ledger
from stream.errors import TracksideError
from stream.events import Gap, Heartbeat, Post, Reject
from stream.watch import Watch
from tests.support.helpers import wait_until
from tests.support.x_server import RULES, SEARCH, STREAM, TOKEN, TOO_MANY_CONNECTIONS, XServer

DAY = 86_400
both_modes = pytest.mark.parametrize("poll", [False, True], ids=["stream", "poll"])


@pytest.fixture
def x(clock):
    with XServer(clock) as server:
        yield server


@pytest.fixture
def listening(running, x, tmp_path):
    def start(poll=False, cap=2_000, watches=None, reposts=False, token=TOKEN):
        def listen(outlet):
            api = Api(token, x.url, reposts, outlet.life, outlet.clock)
            listener.listen(api, Ledger(tmp_path, cap), outlet, poll=poll)

        return running("x", listen, watches)

    return start


@pytest.fixture
def position(tmp_path):
    return lambda: Ledger(tmp_path, 1).positions["rail"]


def _connected(x, times=1):
    wait_until(lambda: x.streams and len(x.times(STREAM)) >= times, 20)


def _pauses(times):
    return [later - earlier for earlier, later in pairwise(times)]


def _run_once(listening, sink, poll=False):
    with listening(poll):
        wait_until(lambda: sink.of(Heartbeat))


def test_a_streamed_post_arrives_whole(listening, x, sink):
    whole = "Food &amp; water ran out " * 20 + "#RailHelp"
    with listening():
        _connected(x)
        wait_until(lambda: len(x.searches()) == 2)
        post_id = x.post(whole[:280], note_tweet={"text": whole})
        post = sink.await_text(whole.replace("&amp;", "&"))
    assert (post.watch, post.source, post.post_id) == ("rail", "x", post_id)
    assert (post.author, post.origin) == ("asha", "live")
    [asked] = [query for _, path, query in x.requests if path == STREAM]
    assert {"note_tweet", "edit_history_tweet_ids"} <= set(asked["tweet.fields"].split(","))
    assert asked["expansions"] == "author_id"


def test_an_edit_is_a_later_version_of_the_same_post(listening, x, sink):
    with listening():
        _connected(x)
        first = x.post("Coach S4 #RailHelp")
        x.post("Coach S5 #RailHelp", edit_history_tweet_ids=[first])
        edit = sink.await_text("Coach S5 #RailHelp")
    assert (edit.post_id, edit.version) == (first, 1)


def test_reposts_are_asked_for_only_when_set_and_carry_the_originals_text(listening, x, sink):
    original = {"id": "5", "text": "#RailHelp The new coach is filthy"}
    with listening(reposts=True):
        _connected(x)
        wait_until(lambda: len(x.searches()) == 2)
        x.post(
            "RT @ravi: #RailHelp The new coach is…",
            includes={"tweets": [original]},
            referenced_tweets=[{"type": "retweeted", "id": "5"}],
        )
        assert sink.await_text(original["text"]).repost_of == "5"
        wait_until(lambda: sink.of(Heartbeat)[-1].read_today == 2)
    assert [rule["value"] for rule in x.rules] == ["(#railhelp)"]


def test_only_our_own_rules_change_and_others_posts_are_not_stored(listening, x, sink):
    theirs = [x.add_rule(f"#cats{number}x", "theirs") for number in range(1_000)]
    theirs.append(x.add_rule("#dogs"))
    x.add_rule("#old", "trackside:rail")
    with listening():
        _connected(x)
        x.post("Look at my #dogs")
        x.post("No water #RailHelp")
        wait_until(lambda: sink.of(Heartbeat) and sink.of(Heartbeat)[-1].read_today == 2)
    *kept, ours = x.rules
    assert kept == theirs
    assert (ours["value"], ours["tag"]) == ("(#railhelp) -is:retweet", "trackside:rail")
    assert sink.texts() == {"No water #RailHelp"}
    with listening():
        _connected(x, 2)
    assert x.rules[-1] == ours


def test_watches_with_the_same_terms_share_a_rule_and_one_bill(listening, x, sink):
    twins = [Watch(name=name, hashtags=("maji",)) for name in ("water", "services")]
    with listening(watches=twins):
        _connected(x)
        x.post("Hakuna #maji")
        wait_until(lambda: sink.of(Heartbeat) and sink.of(Heartbeat)[-1].read_today == 1)
    assert len(x.rules) == 1
    assert {post.watch for post in sink.of(Post)} == {"water", "services"}


def test_a_rule_that_x_rejects_is_named(listening, x):
    rejected = {"errors": [{"title": "RuleCapExceeded", "value": "(#railhelp)"}]}
    x.refusals[RULES] += [(200, {}), (200, rejected)]
    with pytest.raises(TracksideError, match="RuleCapExceeded"), listening() as run:
        run.result(20)


def test_terms_stay_text_in_a_query():
    watch = Watch(
        name="odd",
        hashtags=("भारतीयरेल", "a) OR (b"),
        accounts=("Seva", "Critic", "rail.bsky.social"),
        official=("seva",),
        phrases=('say "no" OR lang:en\\',),
    )
    assert rules.queries(watch, reposts=True) == [
        '(#भारतीयरेल OR "#a) or (b" OR @seva OR @critic OR from:critic OR "say no OR lang:en")'
    ]


def test_many_terms_are_split_into_queries_that_search_accepts(listening, x, sink):
    many = Watch(name="rail", hashtags=tuple(f"train{number}x" for number in range(200)))
    with listening(poll=True, watches=[many]):
        wait_until(x.searches)
        for tag in many.hashtags[::20]:
            x.post(f"#{tag}")
        wait_until(lambda: len(sink.texts()) == 10)


def test_disconnects_and_half_a_line_lose_nothing(listening, x, sink):
    with listening():
        _connected(x)
        x.post("one #RailHelp")
        x.send(json.dumps({"errors": [{"title": "operational-disconnect"}]}).encode() + b"\r\n")
        x.send(None)
        x.post("two #RailHelp", streamed=False)
        _connected(x, 2)
        x.post("three #RailHelp", streamed=False)
        x.send(b'{"data": {"id": "3", "text": "thr')
        x.send(None)
        _connected(x, 3)
        x.post("four #RailHelp")
        wait_until(lambda: len(sink.texts()) == 4)
    assert min(_pauses(x.times(STREAM))) >= 1
    assert sink.await_text("three #RailHelp").origin == "backfill"
    assert not sink.of(Reject) + sink.of(Gap)


def test_a_post_that_search_is_slow_to_show_is_still_found(listening, x, sink):
    x.search_delay = 20
    x.post("just before connecting #RailHelp")
    with listening():
        sink.await_text("just before connecting #RailHelp")


def test_a_bad_post_is_rejected_and_the_stream_goes_on(listening, x, sink):
    with listening():
        _connected(x)
        x.post("bad #RailHelp", created_at="yesterday")
        x.post("good #RailHelp")
        sink.await_text("good #RailHelp")
    assert b"yesterday" in sink.of(Reject)[0].raw
    assert len(x.times(STREAM)) == 1


def test_too_many_connections_waits_one_minute_and_then_two(listening, x):
    x.refusals[STREAM] += [(429, TOO_MANY_CONNECTIONS)] * 2
    with listening():
        _connected(x, 3)
    first, second = _pauses(x.times(STREAM))
    assert 60 <= first < 120 <= second < 180
    assert x.most_streams == 1


@pytest.mark.parametrize(
    ("kind", "expected"),
    [
        (Kind.NETWORK, [0.25, 0.5, 0.75, 16]),
        (Kind.HTTP, [5, 10, 20, 320]),
        (Kind.RATE, [60, 120, 240, 900]),
    ],
)
def test_pauses_grow_as_x_prescribes(kind, expected):
    backoff, pauses = Backoff(), []
    for _ in range(100):
        backoff.fail(FaultError(kind, ""), 0)
        pauses.append(backoff.next_try)
    assert [*pauses[:3], pauses[-1]] == expected


def test_a_rate_limit_on_search_waits_for_its_reset_while_the_stream_goes_on(
    listening, x, sink, clock
):
    reset = int(clock()) + 200
    spent = {"x-rate-limit-remaining": 0, "x-rate-limit-reset": reset}
    x.refusals[SEARCH].append((429, {"title": "Too Many Requests"}, spent))
    with listening():
        wait_until(x.searches)
        x.post("now #RailHelp")
        assert sink.await_text("now #RailHelp").origin == "live"
        wait_until(lambda: len(x.searches()) > 1)
    assert x.times(SEARCH)[1] >= reset


@pytest.mark.parametrize(
    ("path", "status", "body"),
    [
        (STREAM, 402, {"title": "CreditsDepleted"}),
        (SEARCH, 429, {"title": "UsageCapExceeded"}),
    ],
)
def test_billing_is_named_and_waited_out_and_loses_nothing(
    listening, x, sink, clock, position, caplog, path, status, body
):
    _run_once(listening, sink)
    x.post("meanwhile #RailHelp")
    x.refusals[path].append((status, body))
    before, asked, beats = position(), len(x.times(path)), len(sink.events)
    with listening(poll=path == SEARCH):
        wait_until(lambda: "Billing" in caplog.text)
        clock.now += 800
        clock.pass_by(10)
        assert (len(x.times(path)), position(), len(sink.events)) == (asked + 1, before, beats)
        clock.now += 100
        sink.await_text("meanwhile #RailHelp")


@both_modes
def test_a_wrong_token_ends_the_listener_after_one_request(listening, x, poll):
    with pytest.raises(TracksideError, match="credentials"), listening(poll, token="no") as run:
        run.result(20)
    assert len(x.requests) == 1


def test_a_plan_without_the_stream_is_pointed_to_polling(listening, x):
    x.refusals[STREAM].append((403, {"title": "Client Forbidden"}))
    with pytest.raises(TracksideError, match="--poll"), listening() as run:
        run.result(20)


@both_modes
def test_a_position_eight_days_old_resumes_inside_the_window_and_records_the_gap(
    listening, x, sink, clock, position, poll
):
    x.post("first #RailHelp")
    with listening(poll):
        wait_until(lambda: len(x.searches()) > 1)
    stopped_at = position().covered_until
    clock.now += 8 * DAY
    x.post("too old #RailHelp", age=7.5 * DAY)
    x.post("in reach #RailHelp", age=6.5 * DAY)
    with listening(poll):
        assert sink.await_text("in reach #RailHelp").origin == "backfill"
    [gap] = sink.of(Gap)
    assert gap.started_at.timestamp() == pytest.approx(stopped_at, abs=0.01)
    assert clock() - 7 * DAY < gap.ended_at.timestamp() < clock() - 6.9 * DAY


def test_a_quiet_week_outlasts_the_since_id_and_is_no_gap(listening, x, sink, clock):
    x.post("first #RailHelp")
    with listening(poll=True):
        for _ in range(2):
            searches = len(x.searches())
            wait_until(lambda searches=searches: len(x.searches()) > searches + 2)
            assert "since_id" in x.searches()[-1]
            clock.now += 4 * DAY
        x.post("second #RailHelp")
        sink.await_text("second #RailHelp")
    assert not sink.of(Gap)


def test_polling_reads_every_page_once_and_saves_only_after_the_last(listening, x, sink, position):
    _run_once(listening, sink, poll=True)
    before = position()
    ids = [x.post(f"{number} #RailHelp") for number in range(250)]
    sink.down = True
    with listening(poll=True):
        wait_until(lambda: len(sink.unconfirmed) >= 100)
    assert position() == before
    sink.down = False
    with listening(poll=True):
        wait_until(lambda: x.searches()[-1].get("since_id") == ids[-1])
    assert sorted(post.post_id for post in sink.of(Post)) == ids


def test_a_local_clock_that_runs_ahead_skips_nothing(listening, x, sink, clock):
    x.clock = lambda: clock() - 3_600
    with listening(poll=True):
        wait_until(lambda: len(x.searches()) > 2)
        x.post("late #RailHelp")
        sink.await_text("late #RailHelp")


@both_modes
def test_the_cap_warns_stops_survives_a_restart_and_lifts_at_midnight(
    listening, x, sink, clock, caplog, poll
):
    with listening(poll, cap=10):
        wait_until(lambda: sink.of(Heartbeat))
        for number in range(8):
            x.post(f"{number} #RailHelp")
        wait_until(lambda: "80%" in caplog.text)
        assert not sink.of(Gap)
        x.post("8 #RailHelp")
        x.post("9 #RailHelp")
        wait_until(lambda: sink.of(Gap) and not x.streams)
    assert len(sink.texts()) == 10
    assert (sink.of(Heartbeat)[-1].read_today, sink.of(Heartbeat)[-1].daily_cap) == (10, 10)
    asked = len(x.requests)
    with listening(poll, cap=10):
        x.post("over the cap #RailHelp")
        clock.pass_by(120)
        assert len(x.requests) == asked
        clock.now += DAY
        wait_until(lambda: len(x.requests) > asked + 2)
        x.post("next day #RailHelp")
        sink.await_text("next day #RailHelp")
    opened, *_, closed = sink.of(Gap)
    assert (opened.started_at, opened.ended_at) == (closed.started_at, None)
    assert closed.ended_at.day == opened.started_at.day + 1
    assert "over the cap #RailHelp" not in sink.texts()


def test_the_stream_hangs_up_at_the_cap_even_while_storage_is_down(listening, x, sink):
    with listening(cap=20):
        _connected(x)
        sink.down = True
        for number in range(100):
            x.post(f"{number} #RailHelp")
        wait_until(lambda: not x.streams)


def test_a_backlog_leaves_half_of_the_cap_for_new_posts(listening, x, sink, clock):
    _run_once(listening, sink)
    clock.now += DAY
    for number in range(600):
        x.post(f"{number} #RailHelp", age=number * 120)
    with listening(cap=500):
        wait_until(lambda: sink.of(Gap))
        x.post("send a doctor #RailHelp")
        sink.await_text("send a doctor #RailHelp")
    [gap] = sink.of(Gap)
    assert len(sink.texts()) == 301
    assert gap.ended_at == min(post.posted_at for post in sink.of(Post))


def test_a_quiet_stream_sends_heartbeats_and_moves_its_position(listening, sink, clock, position):
    began = clock()
    with listening():
        wait_until(lambda: len(sink.of(Heartbeat)) >= 3 and position().covered_until > began + 80)
    beats = [beat.at.timestamp() for beat in sink.of(Heartbeat)]
    assert all(30 <= pause < 31 for pause in _pauses(beats))
