import re
from datetime import UTC, datetime, timedelta
from html import unescape

from db.schema import record_watches
from stream.events import Gap, Heartbeat
from stream.watch import Watch
from tests.support.dashboard import words_of
from tests.support.helpers import query
from tests.support.posts import NOON, post, store

PAGES = ("/", "/desk", "/desk?show=resolved", "/search", "/alerts", "/brief")


def ago(**length):
    return NOON - timedelta(**length)


def add_alert(url, kind, subject):
    return query(
        url,
        "INSERT INTO store.alerts (watch, kind, dimension, key, subject, started_at, observed)"
        " VALUES ('railway', %s, 'train', '12951', %s, %s, 12) RETURNING alert_id",
        (kind, subject, NOON),
    )[0][0]


def test_an_empty_database_says_how_to_fill_it(dashboard):
    for page in PAGES:
        dashboard.html(page)
    assert "trackside replay FILE" in dashboard.words("/")


def test_it_opens_on_the_newest_week_of_a_watch_that_has_posts(dashboard, database):
    old = datetime(2016, 6, 11, 9, tzinfo=UTC)
    future = datetime(2190, 1, 1, tzinfo=UTC)
    store(database, *(post(t.year, watch="services", posted_at=t) for t in (old, future)))
    assert "5 Jun to 11 Jun 2016" in dashboard.words("/")


def test_every_figure_leads_to_as_many_posts_as_it_says(dashboard, database):
    store(database, post(1), post(2, posted_at=ago(hours=30)), topics=["water"], trains=["12951"])
    store(database, post(3), topics=["water", "staff"], trains=["12951"], sentiment="positive")
    store(database, post(4), topics=["water"], stations=["NDLS"], lang="hi", urgent=True)
    store(database, post(5, posted_at=ago(days=20)), post(6, is_repost=True), topics=["water"])
    store(database, post(7, posted_at=None), topics=["water"], trains=["12951"])
    periods = ("period=24h", "period=all", "period=undated", "from=2026-03-01T11:45")
    for filters in ("", "topic=water", "lang=hi", *periods):
        html = dashboard.html(f"/?{filters}")
        figures = re.findall(
            r'href="(/search[^"]*)">(?:<span.*?<b>|\s*<title>.*?: )?(\d+)(?:<| post| that)', html
        )
        figures = [
            (link, n) for link, n in figures if n != "12951" and (n != "0" or "from" not in link)
        ]
        assert len(figures) >= 5
        for link, shown in figures:
            assert dashboard.html(unescape(link)).count("<article") == int(shown), (filters, link)


def test_the_chart_marks_gaps_alerts_and_a_new_model(dashboard, database, database_url):
    gap = Gap(
        watch="railway", source="x", started_at=ago(days=2), ended_at=ago(days=1), reason="down"
    )
    store(database, post(1, posted_at=ago(days=4)), gap, model="old")
    store(database, post(2), model="new")
    alert_id = add_alert(database_url, "surge", "Train 12951")
    titles = re.findall(r"<title>(\d+ \w+ 2026):.*?net \S+?(\. .*)?</title>", dashboard.html("/"))
    assert {day: mark for day, mark in titles if mark} == {
        "28 Feb 2026": ". Collection had a gap",
        "1 Mar 2026": ". Collection had a gap",
        "2 Mar 2026": ". New model: new",
    }
    assert re.search(rf'href="/alerts/{alert_id}">\s*<title>Train 12951', dashboard.html("/"))


def test_the_hour_that_a_clock_repeats_is_counted_twice(dashboard, database):
    record_watches(database, [Watch(name="london", timezone="Europe/London")])
    times = [datetime(2025, 10, 26, hour, 30, tzinfo=UTC) for hour in (0, 1)]
    store(database, *(post(time.hour, watch="london", posted_at=time) for time in times))
    html = dashboard.html("/?watch=london&from=2025-10-26&to=2025-10-26")
    assert re.findall(r": (\d) posts?,", html) == ["0", "1", "1", *"0" * 22]


def test_words_that_rose_since_the_period_before_are_shown(dashboard, database):
    store(database, *(post(n, f"late again {n}", posted_at=ago(days=9)) for n in range(20)))
    store(database, *(post(20 + n, f"late, and cockroaches {n}") for n in range(10)))
    assert "Rising words cockroaches In a sample" in dashboard.words("/")


def test_the_feed_is_live_only_while_heartbeats_come(dashboard, database):
    for minutes, said in ((30, "Feed silent for 30 min"), (0, "Live")):
        beat = datetime.now(UTC) - timedelta(minutes=minutes)
        store(database, post(1), Heartbeat(watch="railway", source="x", at=beat))
        assert said in dashboard.words("/")


def test_posts_without_a_time_have_an_overview_a_desk_and_a_search(dashboard, database):
    store(database, post(1, posted_at=None), topics=["water"])
    assert "Posts without a time" in dashboard.words("/")
    for page in ("/desk", "/search?q=fan"):
        assert "does not work" in dashboard.words(page)


def test_an_alert_leads_to_its_posts_or_its_case(dashboard, database, database_url):
    store(database, post(1), post(2, "AC dead"), trains=["12951"])
    links = {}
    for kind in ("surge", "urgent"):
        alert_id = add_alert(database_url, kind, "Train 12951")
        row = (alert_id, 1, "railway", "x", "1")
        query(database_url, "INSERT INTO store.alert_posts VALUES %s", (row,))
        links[kind] = f"/alerts/{alert_id}"
    surge = dashboard.html(links["surge"])
    assert "12 people" in surge and "does not work" in surge
    assert "AC dead" in dashboard.words(
        unescape(re.search(r'href="([^"]*)">All the posts', surge)[1])
    )
    assert dashboard.get(links["urgent"]).url.endswith("/case?watch=railway&source=x&id=1")
    assert "This alert is gone" in dashboard.get(f"/alerts/{10**30}").text


def test_a_mistyped_address_gets_a_plain_answer(dashboard, database):
    store(database, post(1))
    answers = {
        "/?watch=nope": "no watch called",
        "/?period=year": "must be one of",
        "/?from=yesterday": "must be a date",
        "/?from=0001-01-01": "between 1970 and 2199",
        "/?from=2026-03-02&to=2026-01-01": "ends before it starts",
        "/search?after=x": "damaged",
        f"/search?q={'a' * 301}": "300 characters",
        "/case?id=9": "no longer stored",
        "/export.xlsx": "csv",
        "/nowhere": "no such page",
    }
    for path, answer in answers.items():
        response = dashboard.get(path)
        assert response.status_code in (400, 404), path
        assert answer in words_of(response.text)
    for path in ("/search?q=%00&topic=%00", '/search?q="', "/?from=1970-01-01&to=2199-12-31"):
        dashboard.html(path)


def test_an_export_holds_every_match_and_is_masked_unless_asked(dashboard, database):
    posts = (post(n, "call 9876543210", author="asha", posted_at=ago(hours=n)) for n in range(40))
    store(database, *posts, post("other"))
    masked = dashboard.get("/export.csv?q=9876543210").content.decode("utf-8-sig")
    assert masked.count("call [number]") == len(masked.splitlines()) - 1 == 40
    assert "asha" not in masked
    assert dashboard.get("/export.jsonl?author=asha&unmasked=1").text.count("9876543210") == 40
