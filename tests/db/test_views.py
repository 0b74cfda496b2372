from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, date, datetime

import msgspec
import psycopg2
import pytest
from sqlalchemy import make_url

from db.connection import Database
from db.schema import prepare, record_watches
from stream.builtin import BUILT_IN
from stream.errors import TracksideError
from stream.events import Reject
from tests.support.helpers import query
from tests.support.posts import post, store
from tests.support.recount import recount, rollups

BEFORE_INDIAN_MIDNIGHT = datetime(2026, 3, 2, 18, 29, tzinfo=UTC)
AT_INDIAN_MIDNIGHT = datetime(2026, 3, 2, 18, 30, tzinfo=UTC)


@pytest.fixture
def analyst_url(cluster, database, database_url):
    prepare(database, cluster.analyst_password)
    url = make_url(database_url).set(username="trackside_analyst")
    return url.set(password=cluster.analyst_password).render_as_string(hide_password=False)


def test_days_are_the_watchs_and_follow_a_new_time_zone(database, database_url):
    store(
        database, post(1, posted_at=BEFORE_INDIAN_MIDNIGHT), post(2, posted_at=AT_INDIAN_MIDNIGHT)
    )
    days = "SELECT period, posts FROM sentiment_daily ORDER BY 1"
    assert query(database_url, days) == [(date(2026, 3, 2), 1), (date(2026, 3, 3), 1)]
    moved = msgspec.structs.replace(BUILT_IN["railway"], timezone="Asia/Kathmandu")
    record_watches(database, [moved])
    assert query(database_url, days) == [(date(2026, 3, 3), 2)]
    assert rollups(database_url) == recount(database_url)


def test_figures_use_counted_posts_and_show_the_rest(database, database_url):
    store(database, post(1), post(2), post(3), post(4, is_repost=True), post(5, posted_at=None))
    store(database, post(6), sentiment="positive")
    store(database, post(7), voice="official")
    figures = query(database_url, "SELECT posts, net_sentiment, left_out FROM sentiment_daily")
    assert figures == [(4, -0.5, 2)]


def test_daemons_that_start_together_migrate_once(database_url):
    def start(_):
        with Database(database_url) as database:
            prepare(database, None)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(start, range(4)))
    assert query(database_url, "SELECT count(*) FROM store.secrets") == [(1,)]


def test_a_database_of_a_newer_release_is_refused(database, database_url):
    query(database_url, "UPDATE store.alembic_version SET version_num = '9999'")
    with pytest.raises(TracksideError, match="newer Trackside"):
        prepare(database, None)


def test_every_view_and_column_has_a_comment_and_an_analyst_twin(database, database_url):
    columns = query(
        database_url,
        """SELECT relnamespace::regnamespace::text, relname, attname,
            obj_description(oid), col_description(oid, attnum)
        FROM pg_class JOIN pg_attribute ON attrelid = oid
        WHERE relkind = 'v' AND relnamespace::regnamespace::text IN ('public', 'analyst')""",
    )
    assert [row[:3] for row in columns if None in row] == []
    public, analyst = ({r[1] for r in columns if r[0] == name} for name in ("public", "analyst"))
    assert public == analyst >= {"posts", "rejects", "sentiment_daily"}


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ("PNR 2345678901, call +91 98765-43210", "PNR [number], call [number]"),
        ("फ़ोन ९८७६५४३२१० #9876543210x", "फ़ोन [number] #[number]x"),
        ("98765 - 43210, 98765/43210, ৯৮৭৬৫৪৩২১০, 𝟗𝟖𝟕𝟔𝟓𝟒𝟑𝟐𝟏𝟎", ", ".join(["[number]"] * 4)),
        ("Awww.thanks, 12951/12952", "Awww.thanks, 12951/12952"),
        ("12951 on 2026-03-02 cost Rs 12500", "12951 on 2026-03-02 cost Rs 12500"),
        ("write to a.b+c@mail.example now", "write to [email] now"),
        ("@RailMinIndia. @someone @RailMinIndia_fan", "@RailMinIndia. @user @user"),
        ("@some-one.bsky.social: https://a.example/1 pic.a.example/b", "@user: [link] [link]"),
    ],
)
def test_the_analyst_reads_masked_text(database, analyst_url, text, masked):
    store(database, post(1, text))
    assert query(analyst_url, "SELECT text FROM posts") == [(masked,)]


def test_nothing_the_analyst_can_read_identifies_a_person(database, database_url, analyst_url):
    person = {"author": "Private_Handle", "author_id": "55501", "url": "https://a.example/77701"}
    store(
        database,
        post("77701", "#call9876543210", **person),
        post("77702", reply_to="77701", author="private_handle", import_id="private_handle.csv@1"),
        Reject(watch="railway", source="x", location="77701", raw=b"private_handle", reason="cut"),
        phones=["9876543210"],
    )
    views = query(database_url, "SELECT viewname FROM pg_views WHERE schemaname = 'analyst'")
    seen = str([query(analyst_url, f"SELECT v::text FROM {view} v") for (view,) in views]).lower()
    assert not [word for word in ("private_handle", "55501", "77701", "98765") if word in seen]
    replies = "SELECT a.author = b.author FROM posts a JOIN posts b ON b.reply_to = a.post_id"
    assert query(analyst_url, replies) == [(True,)]


@pytest.mark.parametrize(
    "statement",
    [
        "SELECT * FROM public.posts",
        "SELECT * FROM public.rejects",
        "SELECT * FROM store.secrets",
        "BEGIN READ WRITE; DELETE FROM analyst.gaps",
        "BEGIN READ WRITE; CREATE TABLE analyst.mine ()",
    ],
)
def test_the_analyst_can_reach_nothing_else(analyst_url, statement):
    with pytest.raises(psycopg2.errors.InsufficientPrivilege):
        query(analyst_url, statement)
