"""`listen` as a process, from a stand-in server to PostgreSQL."""

import time

import pytest

from tests.support.helpers import query, wait_until
from tests.support.jetstream_server import JetstreamServer
from tests.support.x_server import RULES, STREAM, TOKEN, TOO_MANY_CONNECTIONS, XServer

FAST = ("--watch", "railway", "--model", "fast")


@pytest.fixture
def x(trackside):
    with XServer() as server:
        trackside.settings |= {"x_url": server.url, "x_bearer_token": TOKEN}
        yield server


@pytest.fixture
def sky(trackside):
    with JetstreamServer() as server:
        trackside.settings["bluesky_url"] = server.url
        yield server


@pytest.fixture
def rows(trackside, database, database_url):
    trackside.settings["database_url"] = database_url
    return lambda statement: query(database_url, statement)


@pytest.mark.parametrize("source", ["x", "x --poll", "bluesky"])
def test_each_post_is_stored_once_after_kill_9(trackside, rows, x, sky, source):
    server, texts = sky if source == "bluesky" else x, []

    def offer(count):
        for _ in range(count):
            texts.append(f"Post {len(texts)} is about #IndianRailways")
            server.post(texts[-1])
            time.sleep(0.002)

    listener = trackside.spawn("listen", *source.split(), *FAST, log_level="debug")
    wait_until(lambda: sky.connections or x.searches())
    offer(150)
    listener.kill()
    listener.wait()
    offer(150)
    again = trackside.spawn("listen", *source.split(), *FAST, log_level="debug")
    wait_until(lambda: rows("SELECT count(*) FROM posts") == [(300,)])
    assert "healthy" in trackside.run("health").stdout
    assert again.stop() == 0
    assert sorted(text for (text,) in rows("SELECT text FROM posts")) == sorted(texts)
    assert rows("SELECT sum(posts) FROM sentiment_daily") == [(300,)]
    assert rows("SELECT * FROM gaps") == []
    log = listener.log + again.log
    assert TOKEN not in log
    assert "is about" not in log


def test_a_deletion_on_bluesky_removes_the_post_through_kafka(trackside, rows, sky, broker):
    trackside.use_broker(broker)
    trackside.spawn("consume", "--model", "fast")
    trackside.spawn("listen", "bluesky")
    wait_until(lambda: sky.connections)
    rkey = sky.post("No water in my coach #IndianRailways")
    sky.post("Hakuna umeme tangu jana")
    wait_until(lambda: len(rows("SELECT FROM posts")) == 2)
    sky.delete(rkey)
    wait_until(lambda: rows("SELECT watch, source FROM posts") == [("services", "bluesky")])


def test_the_cap_shows_in_status_and_as_a_gap(trackside, rows, x):
    trackside.spawn("listen", "x", *FAST, x_daily_cap=37)
    wait_until(x.searches)
    for number in range(37):
        x.post(f"{number} #IndianRailways")
    wait_until(lambda: rows("SELECT FROM store.heartbeats WHERE read_today = 37"))
    assert rows("SELECT source, ended_at, reason FROM gaps") == [
        ("x", None, "the daily cap was reached")
    ]
    status = trackside.run("status").stdout
    assert "daily cap was reached" in status
    assert any(" x " in line and line.count("37") >= 2 for line in status.splitlines())


def test_sigterm_ends_a_wait_of_a_minute_and_a_second_listener_is_refused(trackside, rows, x):
    x.refusals[STREAM].append((429, TOO_MANY_CONNECTIONS))
    listener = trackside.spawn("listen", "x", *FAST)
    listener.wait_for("Trying again in 60 s")
    assert "already running" in trackside.fails("listen", "x", *FAST)
    assert listener.stop() == 0
    assert len(x.times(STREAM)) == 1


def test_x_being_unreachable_is_waited_out(trackside, rows):
    listener = trackside.spawn("listen", "x", *FAST, x_bearer_token=TOKEN)
    listener.wait_for("Trying again in 0.75 s")
    assert listener.stop() == 0
    assert rows("SELECT FROM store.heartbeats") == []


def test_a_wrong_token_is_one_line_that_does_not_show_it(trackside, rows, x):
    line = trackside.fails("listen", "x", *FAST, x_bearer_token="mistyped-secret")
    assert "credentials" in line
    assert "mistyped-secret" not in line
    assert len(x.times(RULES)) == 1


@pytest.mark.parametrize(
    ("arguments", "settings", "named"),
    [
        (["x"], {}, "TRACKSIDE_X_BEARER_TOKEN"),
        (["x", *FAST], {"x_bearer_token": "two\nlines"}, "the token alone"),
        (["bluesky", "--watch", "general"], {}, "nothing to follow"),
        (["bluesky", *FAST], {"bluesky_url": "not a URL"}, "TRACKSIDE_BLUESKY_URL"),
    ],
)
def test_a_bad_setting_is_named(trackside, rows, arguments, settings, named):
    assert named in trackside.fails("listen", *arguments, **settings)
