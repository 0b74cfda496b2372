import re
from datetime import UTC, datetime, timedelta
from html import unescape

import pytest

from db import search_index
from db.erasure import erase
from tests.support.dashboard import words_of
from tests.support.helpers import query
from tests.support.posts import NOON, post, store


def at(minutes):
    return NOON + timedelta(minutes=minutes)


def cards(dashboard, path="/desk"):
    return re.findall(r"<article.*?</article>", dashboard.html(path), re.DOTALL)


def cases(dashboard, path="/desk"):
    """The texts on each card."""
    return [re.findall(r'class="text" dir="auto">(.*?)<', card) for card in cards(dashboard, path)]


def press(dashboard, card, action, **more):
    posts = unescape(re.search(r'name="posts" value="([^"]*)"', card)[1])
    form = {"watch": "railway", "posts": posts, "action": action, **more}
    assert dashboard.post("/desk/handle", data=form).ok


def test_urgent_posts_of_any_age_come_first_then_complaints_and_nothing_else(dashboard, database):
    store(database, post(1, "doctor", posted_at=at(-90_000)), urgent=True, intent="request")
    store(database, *(post(f"r{n}", "doctor", repost_of="1") for n in range(50)), urgent=True)
    store(database, post(2, "dirty"), post(3, "late", posted_at=at(1)))
    store(database, post(4, "thanks"), intent="praise", sentiment="positive")
    assert cases(dashboard) == [["doctor"], ["late"], ["dirty"]]


@pytest.mark.parametrize("indexed", [False, True])
def test_follow_ups_and_official_replies_join_the_case(dashboard, database, indexed):
    store(database, post(1, "no water", author="Asha"), post(2, "late", author="ravi"))
    later = {"author": "Asha", "posted_at": at(900)}
    store(database, post(3, "my PNR", **later), intent="other", pnrs=["2345678901"], coaches=["S5"])
    store(database, post(4, "next trip", author="Asha", posted_at=at(2_400)))
    replies = (
        post(5, "@asha your PNR please", author="RailwaySeva", posted_at=at(12)),
        post(6, "sent on", author="RailwaySeva", posted_at=at(905), reply_to="3"),
        post(7, "@nobody sorry", author="RailwaySeva", posted_at=at(906)),
    )
    store(database, *replies, voice="official")
    while indexed and search_index.build_next(database):
        pass
    thread = ["no water", "@asha your PNR please", "my PNR", "sent on"]
    assert cases(dashboard) == [["next trip"], ["late"], thread]
    for words in ("PNR 2345678901", "Coach S5", "Official reply after 12 min"):
        assert words in words_of(cards(dashboard)[-1])


def test_a_case_is_acknowledged_resolved_and_reopened_with_its_times(dashboard, database):
    now = datetime.now(UTC)
    store(database, post(1, posted_at=now - timedelta(minutes=10), received_at=now))
    press(dashboard, cards(dashboard)[0], "acknowledge")
    assert "Acknowledged after 10 min" in dashboard.words("/desk")
    press(dashboard, cards(dashboard)[0], "resolve", note="Fan replaced")
    assert "1 resolved, median 10 min" in dashboard.words("/desk")
    assert cards(dashboard) == []
    [resolved] = cards(dashboard, "/desk?show=resolved")
    assert "Note: Fan replaced" in words_of(resolved)
    press(dashboard, resolved, "reopen")
    assert len(cards(dashboard)) == 1


def test_a_follow_up_that_nobody_saw_keeps_the_case_open(dashboard, database):
    store(database, post(1, "late", author="asha"))
    [card] = cards(dashboard)
    store(database, post(2, "now a fire", author="asha", posted_at=at(1)), urgent=True)
    press(dashboard, card, "resolve")
    assert cases(dashboard) == [["now a fire", "late"]]


def test_older_pages_reach_every_case_once(dashboard, database):
    store(database, *(post(n, f"p{n}", author=f"a{n % 44}", posted_at=at(n)) for n in range(45)))
    seen, path = [], "/desk"
    while path:
        seen += [text for case in cases(dashboard, path) for text in case]
        older = re.search(r'href="([^"#]*)#complaints">Older', dashboard.html(path))
        path = older and unescape(older[1])
    assert sorted(seen) == sorted(f"p{n}" for n in range(45))


def test_each_kind_of_label_can_be_corrected_and_no_made_up_one(dashboard, database, database_url):
    store(database, post(1), topics=["water"])
    form = {"watch": "railway", "source": "x", "post_id": "1"}
    for label in ("sentiment:neutral", "intent:request", "urgent:yes", "add:staff", "remove:water"):
        assert dashboard.post("/posts/correct", data=form | {"label": label}).ok
    for label in ("sentiment:angry", "add:roads", "urgent"):
        assert dashboard.post("/posts/correct", data=form | {"label": label}).status_code == 400
    labels = query(database_url, "SELECT sentiment, intent, urgent, topics, corrected FROM posts")
    assert labels == [("neutral", "request", True, ["staff"], True)]


def test_erasing_a_post_erases_the_desks_note(dashboard, database, database_url):
    store(database, post(1))
    press(dashboard, cards(dashboard)[0], "resolve", note="Rang her on 9876543210")
    erase(database, ["1"], [], source="x", watch=None)
    assert query(database_url, "SELECT * FROM handling") == []
