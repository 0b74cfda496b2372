"""Surge, chronic and silence alerts, from stored posts."""

import random
from datetime import UTC, datetime, timedelta

import pytest

from db import erasure, retention
from stream.events import Heartbeat
from tests.support.helpers import query
from tests.support.posts import NOON, post, store

MINUTE, HOUR, DAY = timedelta(minutes=1), timedelta(hours=1), timedelta(days=1)
TRAIN = {"trains": ["12951"], "topics": ["electrical"]}
ALERTS = """SELECT kind, subject, started_at, ended_at, observed, expected FROM alerts
    ORDER BY started_at, subject"""


def posts(name, times, text="The fan does not work", **fields):
    """By different people, unless an author is given."""
    return [
        post(f"{name}{n}", f"{text} {n}", **({"posted_at": at, "author": f"{name}{n}"} | fields))
        for n, at in enumerate(times)
    ]


def every(step, start, end):
    return [start + n * step for n in range((end - start) // step)]


def crowd(start=NOON, people=10, **fields):
    times = [start + n * 3 * MINUTE for n in range(people)]
    return posts(f"crowd{start:%j%H%M}-", times, "Smoke from the wheels", **fields)


def usual(end=NOON, step=HOUR, days=5, **fields):
    return posts(f"usual{end:%j%H}-", every(step, end - days * DAY, end), **fields)


def test_ten_people_on_a_quiet_train_raise_one_surge(database, database_url, monitor):
    store(database, *usual())
    store(database, *crowd(), **TRAIN)
    assert monitor() == {"surge": 1}
    assert query(database_url, ALERTS) == [
        ("surge", "Train 12951", NOON, NOON + 30 * MINUTE, 10, 0)
    ]
    assert query(database_url, "SELECT words FROM alerts") == [(["smoke", "wheels"],)]
    assert query(database_url, "SELECT count(*) FROM alert_posts WHERE text ~ 'Smoke'") == [(10,)]
    assert monitor() == {}


def test_a_watch_with_a_post_a_day_was_collecting_all_along(database, monitor):
    store(database, *usual(NOON - 6 * HOUR, DAY, 14), *crowd(NOON + 4 * MINUTE), trains=["1"])
    assert monitor() == {"surge": 1}


def test_near_misses_raise_no_surge(database, monitor):
    store(database, *usual())
    store(database, *crowd(NOON, people=40, author="loud"), **TRAIN)
    store(database, *crowd(NOON + 3 * HOUR, is_repost=True), **TRAIN)
    store(database, *crowd(NOON + 6 * HOUR), voice="official", **TRAIN)
    store(database, *crowd(NOON + 9 * HOUR), sentiment="positive", **TRAIN)
    store(database, *crowd(NOON + 12 * HOUR, people=4), **TRAIN)
    store(database, *posts("spread", every(HOUR, NOON + 15 * HOUR, NOON + 25 * HOUR)), **TRAIN)
    assert monitor() == {}


@pytest.mark.parametrize(
    ("labels", "subject"),
    [({}, "All complaints"), ({"topics": ["water"]}, "Water"), ({"places": ["Mbeya"]}, "Mbeya")],
)
def test_a_surge_has_its_narrowest_subject(database, database_url, monitor, labels, subject):
    store(database, *usual())
    store(database, *crowd(author=None), **labels)
    monitor()
    assert query(database_url, "SELECT subject FROM alerts") == [(subject,)]


def test_a_live_surge_pages_once_and_stays_open(database, database_url, monitor, webhook):
    start = datetime.now(UTC) - 50 * MINUTE
    store(database, *usual(start), post("future", posted_at=start + 9_000 * DAY))
    store(database, *crowd(start), **TRAIN)
    monitor()
    store(database, *crowd(start + 20 * MINUTE), **TRAIN)
    monitor()
    assert query(database_url, "SELECT ended_at, observed > 10 FROM alerts") == [(None, True)]
    [message] = webhook.messages
    assert message["title"] == "Surge: Train 12951"
    for part in ("people complained", "less than 1 is usual", "smoke", "Smoke from the wheels"):
        assert part in message["message"]
    query(database_url, "UPDATE store.alerts SET last_bin = last_bin - 13")
    monitor()
    assert query(database_url, "SELECT count(ended_at) FROM alerts") == [(1,)]


def test_history_and_the_future_page_nobody(database, monitor, webhook):
    now = datetime.now(UTC)
    store(database, *crowd(now - 30 * MINUTE, origin="replay"), *crowd(), **TRAIN)
    store(database, *crowd(now + 400 * DAY), **TRAIN)
    assert monitor() == {"surge": 2}
    assert webhook.messages == []


def test_any_order_gives_the_alerts_that_one_pass_gives(database, database_url, monitor):
    def history(watch):
        own = {"watch": watch, "origin": "replay"}
        nightly = [crowd(NOON - n * DAY, **own) for n in range(1, 9)]
        return [
            (usual(NOON - 5 * DAY, 5 * MINUTE, 4, **own), {}),
            (usual(NOON, 5 * MINUTE, 4, **own), {}),
            (posts("weekly", every(3 * DAY, NOON - 40 * DAY, NOON), source="file", **own), TRAIN),
            (crowd(NOON + 12 * HOUR - 10 * MINUTE, **own), {"stations": ["NDLS"]}),
            *((each, {"trains": ["12002"]}) for each in nightly),
        ]

    for batch, labels in history("railway"):
        store(database, *batch, **labels)
    monitor()
    halves = [(batch[odd::2], labels) for batch, labels in history("services") for odd in (0, 1)]
    random.Random(1).shuffle(halves)
    for batch, labels in [*halves, halves[0]]:
        store(database, *batch, **labels)
        monitor()
    at_once, shuffled = (
        query(database_url, ALERTS.replace("ORDER", "WHERE watch = %s ORDER"), [watch])
        for watch in ("railway", "services")
    )
    assert shuffled == at_once
    assert {row[0] for row in at_once} == {"surge", "chronic", "silence"}


def test_erasure_and_retention_leave_no_words(database, database_url, monitor):
    people = crowd()
    store(database, *people, **TRAIN)
    monitor()
    retention.retire_some(database, 1)
    assert query(database_url, "SELECT words FROM alerts") == [([],)]
    assert query(database_url, "SELECT * FROM store.alert_posts") == []
    monitor()
    assert query(database_url, "SELECT observed, words FROM alerts") == [(10, [])]

    store(database, *crowd(NOON + 40 * HOUR, import_id="mistake"), **TRAIN)
    assert monitor() == {"surge": 1}
    erasure.undo_import(database, "mistake", None)
    assert query(database_url, "SELECT DISTINCT words FROM alerts") == [([],)]
    monitor()
    assert query(database_url, "SELECT started_at FROM alerts") == [(NOON,)]


def test_different_people_week_after_week_are_chronic(database, database_url, monitor, webhook):
    now = datetime.now(UTC)
    store(database, *posts("weekly", every(3 * DAY, now - 30 * DAY, now + 3 * DAY)), **TRAIN)
    assert monitor() == {"chronic": 1}
    assert query(database_url, "SELECT key, topic, ended_at FROM alerts") == [
        ("12951", "electrical", None)
    ]
    assert [m["title"] for m in webhook.messages] == ["Chronic: Electrical on train 12951"]


def test_near_misses_are_not_chronic(database, monitor):
    month = every(3 * DAY, NOON, NOON + 30 * DAY)
    store(database, *posts("one", month, author="loud"), trains=["1"], topics=["water"])
    two_weeks = every(DAY, NOON, NOON + 14 * DAY)
    store(database, *posts("brief", two_weeks), trains=["2"], topics=["water"])
    eight_days = every(DAY, NOON + 6 * DAY, NOON + 15 * DAY)
    store(database, *posts("straddling", eight_days), trains=["3"], topics=["water"])
    for n, each in enumerate(posts("varied", month)):
        store(database, each, trains=["4"], topics=[f"topic{n % 4}"])
    store(
        database,
        *posts("everywhere", month),
        trains=[str(n) for n in range(10, 50)],
        topics=["staff"],
    )
    assert monitor() == {}


def test_a_hole_in_an_archive_is_a_silence_and_a_night_is_not(database, database_url, monitor):
    days = every(2 * MINUTE, NOON - 6 * DAY, NOON + 6 * HOUR)
    hole = NOON - HOUR, NOON + 4 * HOUR
    times = [at for at in days if at.hour >= 8 and not hole[0] <= at < hole[1]]
    short = [at for at in times if not NOON - DAY <= at < NOON - DAY + 40 * MINUTE]
    store(database, *posts("p", short, origin="replay"), sentiment="neutral")
    assert monitor() == {"silence": 1}
    [(_, subject, start, end, observed, expected)] = query(database_url, ALERTS)
    assert (subject, (start, end), observed) == ("No posts from x", hole, 0)
    assert 120 < expected < 160


def test_a_listener_that_hears_nothing_is_a_silence(database, database_url, monitor, webhook):
    now = datetime.now(UTC)
    store(
        database, *usual(now - 3 * HOUR, 3 * MINUTE), Heartbeat(watch="railway", source="x", at=now)
    )
    assert monitor() == {"silence": 1}
    assert monitor() == {}
    assert query(database_url, "SELECT ended_at FROM alerts") == [(None,)]
    assert [message["title"] for message in webhook.messages] == ["Silence: No posts from x"]


@pytest.mark.parametrize(
    ("minutes", "kafka", "said"),
    [
        ({"x": 2}, None, None),
        ({"x": 4}, None, "The x listener has stopped"),
        ({"x": 4, "bluesky": 0}, "broker", "The x listener has stopped"),
        ({"x": 4}, "broker", "The consumers, Kafka or the x listener have stopped"),
        ({"x": 4, "bluesky": 4.4}, "broker", "The consumers or Kafka have stopped"),
    ],
)
def test_missing_heartbeats_say_who_has_stopped(
    database, database_url, monitor, webhook, minutes, kafka, said
):
    def beat(ages):
        now = datetime.now(UTC)
        beats = (Heartbeat(watch="railway", source=s, at=now - ages[s] * MINUTE) for s in ages)
        store(database, *beats)
        monitor(kafka=kafka)

    beat(minutes)
    assert monitor(kafka=kafka) == {}
    assert [said in str(message) for message in webhook.messages] == ([True] if said else [])
    beat(dict.fromkeys(minutes, 0))
    assert query(database_url, "SELECT * FROM alerts WHERE ended_at IS NULL") == []


def test_a_listener_at_its_cap_is_not_said_to_have_stopped(database, monitor, webhook):
    at = datetime.now(UTC) - 4 * MINUTE
    store(database, Heartbeat(watch="railway", source="x", at=at, read_today=9, daily_cap=9))
    monitor()
    assert [message["title"] for message in webhook.messages] == [
        "Silence: The x listener has reached its daily cap"
    ]
