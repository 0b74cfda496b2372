import re
from datetime import timedelta
from itertools import count

import pytest
from scipy.stats import binomtest

from db import figures
from db.figures import Tally
from db.reading import snapshot
from monitor import brief, rendering
from monitor.evidence import Comparison
from monitor.periods import Period
from stream.events import Gap
from tests.support.dashboard import words_of
from tests.support.helpers import query
from tests.support.posts import NOON, post, store

ids = count()


def week(database, weeks_ago, posts, days=7, **labels):
    times = (NOON - timedelta(days=7 * weeks_ago + n % days) for n in range(posts))
    store(database, *(post(next(ids), posted_at=time) for time in times), **labels)


def html_of(database):
    with snapshot(database) as reading:
        watch = figures.watches(reading)["railway"]
        return brief.render(reading, rendering.environment({}), watch, Period.last_days(watch, 7))


@pytest.mark.parametrize(("negative", "posts"), [(0, 4), (7, 7), (15, 19), (400, 1_000)])
def test_the_interval_is_wilsons(negative, posts):
    expected = binomtest(negative, posts).proportion_ci(method="wilson")
    ours = Comparison(Tally(negative, posts - negative), Tally()).interval
    assert ours == pytest.approx(tuple(expected))


def test_it_reports_real_changes_and_not_chance_ones(database):
    for weeks_ago, water, staff, catering in ((1, 10, 14, 60), (0, 50, 20, 14)):
        week(database, weeks_ago, water, topics=["water"], trains=["12951"])
        week(database, weeks_ago, staff, topics=["staff"])
        week(database, weeks_ago, catering, topics=["catering"])
    words = words_of(html_of(database))
    assert re.findall(r"(\w+): (worse|better)\.", words) == [
        ("Water", "worse"),
        ("Catering", "better"),
        ("12951", "worse"),
    ]
    assert "Water 50 10 100% 93–100%" in words
    assert "Staff † 20 14" in words
    assert "not a sample of the population" in words


def test_fewer_posts_during_a_gap_are_no_improvement(database):
    week(database, 1, 140, topics=["water"])
    week(database, 0, 60, days=3, topics=["water"])
    assert "Water: better" in words_of(html_of(database))
    span = {"started_at": NOON - timedelta(days=6.5), "ended_at": NOON - timedelta(days=2.5)}
    store(database, Gap(watch="railway", source="x", reason="down", **span))
    words = words_of(html_of(database))
    assert "Nothing changed" in words
    assert "Gap in collection" in words


def test_it_names_no_person_and_needs_no_other_file(database):
    text = "@ravi_k <b>no water</b>, call 98765 43210 or a@b.example https://t.co/abc"
    store(database, post(1234567890123, text, author="asha", url="https://x.example/1"))
    html = html_of(database)
    assert "@user &lt;b&gt;no water&lt;/b&gt;, call [number] or [email] [link]" in html
    assert not re.search(r"\basha|ravi|1234567890123|https?:|src=|href=|<script", html)
    assert len(html) < 50_000


def test_chronic_problems_and_posts_without_a_time_have_sections(database, database_url):
    store(database, post(1), post(2, "Undated thirst", posted_at=None), topics=["water"])
    query(
        database_url,
        "INSERT INTO store.alerts (watch, kind, dimension, key, topic, subject, started_at)"
        " VALUES ('railway', 'chronic', 'train', '12951', 'water', 'Water on train 12951', %s)",
        (NOON - timedelta(days=20),),
    )
    words = words_of(html_of(database))
    assert "Chronic problems Water on train 12951" in words
    assert re.search("Posts without a time 1 post came .* Undated thirst", words)
