from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta, timezone
from itertools import count, permutations

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from db import writer
from db.corrections import correct
from stream.errors import TracksideError
from stream.events import Deletion, Gap, Heartbeat, Reject
from tests.support.helpers import query
from tests.support.posts import NOON, post, store, write
from tests.support.recount import recount, rollups

quick = settings(
    max_examples=25,
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
awkward = st.sampled_from(
    ["\\N", "C:\\new", '"', "\n\\.\n", "\r", "\t", "\0", "{a,b}", "NULL", ","]
)
texts = st.lists(st.text() | awkward, max_size=5).map("".join)
serials = count()


def deletion(post_id):
    return Deletion(watch="railway", source="x", post_id=str(post_id))


@quick
@given(st.lists(texts, min_size=1, max_size=20), texts.filter(lambda text: "\0" not in text))
def test_any_text_is_stored_as_it_is_except_for_nul(database, database_url, bodies, topic):
    source = f"s{next(serials)}"
    posts = [post(f"{n:02}", body, source=source, url=body) for n, body in enumerate(bodies)]
    store(database, *posts, topics=[topic])
    stored = query(
        database_url,
        "SELECT text, url, topics FROM posts WHERE source = %s ORDER BY post_id",
        [source],
    )
    expected = [body.replace("\0", "\ufffd") for body in bodies]
    assert stored == [(body, body, [topic]) for body in expected]


def test_the_hashtag_null_is_a_word(database, database_url):
    store(database, post(1, "#NULL #late"))
    assert query(database_url, "SELECT hashtags, places FROM posts") == [(["null", "late"], [])]


def test_an_offset_that_postgresql_refuses_stops_nothing(database, database_url):
    far_east = NOON.astimezone(timezone(timedelta(hours=20)))
    store(database, Gap(watch="railway", source="x", started_at=far_east, reason="down"))
    assert query(database_url, "SELECT started_at FROM gaps") == [(NOON,)]


steps = st.tuples(
    st.sampled_from(["post", "post", "repost", "delete", "correct"]),
    st.integers(0, 5),
    st.integers(0, 3),
    st.sampled_from(["negative", "neutral", "positive"]),
    st.lists(st.sampled_from(["water", "staff"]), unique=True),
)


@quick
@given(st.lists(steps, min_size=1, max_size=10))
def test_rollups_equal_a_recount_after_any_history(database, database_url, history):
    base = next(serials) * 10
    for action, number, version, sentiment, topics in history:
        post_id = str(base + number)
        if action == "delete":
            store(database, deletion(post_id))
        elif action == "correct":
            correct(database, "railway", "x", post_id, sentiment=sentiment, topics=topics)
        else:
            event = post(
                post_id,
                f"#tag{version}",
                version=version,
                posted_at=NOON + timedelta(minutes=130 * version),
                repost_of=str(base) if action == "repost" else None,
            )
            store(database, event, sentiment=sentiment, topics=topics, trains=[f"1200{version}"])
    assert rollups(database_url) == recount(database_url)


def test_the_latest_version_wins_in_any_order_and_in_one_batch(database, database_url):
    for number, order in enumerate(permutations(range(3))):
        for version in order:
            store(database, post(f"apart{number}", f"v{version}", version=version))
        store(database, *(post(f"together{number}", f"v{v}", version=v) for v in order))
    assert query(database_url, "SELECT text, count(*) FROM posts GROUP BY 1") == [("v2", 12)]


def test_a_repeat_is_a_duplicate_and_other_watches_and_sources_are_not(database):
    assert store(database, post(1), post(1)) == {"stored": 1, "duplicate": 1}
    again = store(database, post(1), post(1, watch="general"), post(1, source="bluesky"))
    assert again == {"stored": 2, "duplicate": 1}


def test_a_deletion_outranks_every_version_and_takes_the_reposts(database, database_url):
    store(database, post(1), post(2, repost_of="1"), post(3), post(1, watch="general"))
    store(database, deletion(1), deletion(4))
    late = store(
        database, post(1, version=9), post(4), post(5, repost_of="1"), post(6), deletion(6)
    )
    assert late == {"erased": 4}
    left = query(database_url, "SELECT watch, post_id FROM posts ORDER BY 1")
    assert left == [("general", "1"), ("railway", "3")]


def test_a_backlog_is_stored_alike_whether_its_posts_are_new_known_or_deleted(
    database, database_url
):
    def backlog(start, **fields):
        return [post(n, f"#t{n % 50}", **fields) for n in range(start, start + 1_000)]

    assert store(database, *backlog(0), post(0)) == {"stored": 1_000, "duplicate": 1}
    assert store(database, *backlog(999)) == {"stored": 999, "duplicate": 1}
    assert store(database, *backlog(2_000)) == {"stored": 1_000}
    assert store(database, *backlog(2_500, version=1)) == {"stored": 1_000}
    store(database, *backlog(4_000))
    assert store(database, deletion(5_000), *backlog(5_000)) == {"stored": 999, "erased": 1}
    assert query(database_url, "SELECT count(*) FROM posts") == [(5_498,)]
    assert rollups(database_url) == recount(database_url)


def test_many_small_batches_leave_few_parts_and_an_erased_hashtag_none(database, database_url):
    for n in range(120):
        store(database, post(n, f"#tag{n}"))
    [(parts,)] = query(database_url, "SELECT count(*) FROM store.daily_parts")
    assert parts <= 16
    assert rollups(database_url) == recount(database_url)
    store(database, deletion(7))
    assert query(database_url, "SELECT FROM store.daily WHERE key = 'tag7'") == []
    assert rollups(database_url) == recount(database_url)


def test_only_a_large_import_refreshes_the_planners_statistics(database, database_url):
    known = "SELECT FROM pg_stats WHERE tablename = 'posts' AND attname = 'posted_at'"
    store(database, post(1))
    writer.settle(database, 1)
    assert query(database_url, known) == []
    writer.settle(database, 20_000)
    assert query(database_url, known) == [()]


def test_a_failed_batch_leaves_nothing(database, database_url):
    reject = Reject(watch="railway", source="x", location="a:1", raw=b"{", reason="cut")
    unrecorded = Heartbeat(watch="unrecorded", source="x", at=NOON)
    with pytest.raises(TracksideError):
        store(database, post(1), reject, unrecorded)
    for view in ("posts", "sentiment_daily", "rejects"):
        assert query(database_url, f"SELECT * FROM {view}") == []


def test_a_reject_is_stored_once_with_its_bytes(database, database_url):
    reject = Reject(watch="railway", source="x", location="a:1", raw=b"\0\xff{", reason="cut\0")
    store(database, reject, reject)
    store(database, reject)
    [(raw, reason)] = query(database_url, "SELECT raw, reason FROM rejects")
    assert (bytes(raw), reason) == (b"\0\xff{", "cut\ufffd")


def test_a_gap_stays_closed_and_marks_its_periods_even_without_posts(database, database_url):
    gap = {"watch": "railway", "source": "x", "started_at": NOON, "reason": "down"}
    store(database, Gap(**gap, ended_at=NOON + timedelta(days=1)), Gap(**gap))
    store(database, post(1), post(2, posted_at=NOON + timedelta(days=2)), topics=["water"])
    days = "SELECT extract(day FROM period), posts, has_gap FROM {} ORDER BY 1"
    assert query(database_url, days.format("sentiment_daily")) == [
        (2, 1, True),
        (3, 0, True),
        (4, 1, False),
    ]
    assert query(database_url, days.format("topics_daily")) == [(2, 1, True), (4, 1, False)]


def test_writers_that_race_count_each_post_once(database, database_url):
    store(database)

    def race(racer):
        posts = [post(n, f"#t{n % 7}", version=racer % 2) for n in range(300)]
        for start in range(0, 300, 50):
            write(database, *posts[start : start + 100][::-1], deletion(start + racer))

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(race, range(4)))
    assert query(database_url, "SELECT count(*), min(version) FROM posts") == [(300 - 24, 1)]
    assert rollups(database_url) == recount(database_url)
