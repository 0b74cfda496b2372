"""What happens to a post after it is stored: correction, relabelling, retention and erasure."""

from datetime import UTC, datetime

import msgspec
import pytest

from db import erasure, relabelling, retention
from db.corrections import correct, corrected_posts
from db.schema import record_watches
from stream.builtin import BUILT_IN
from stream.errors import TracksideError
from stream.events import Reject
from tests.support.helpers import query
from tests.support.posts import labelled, post, store, write
from tests.support.recount import recount, rollups

LONG_AGO = datetime(2020, 1, 1, 20, tzinfo=UTC)


def ids(url):
    return [post_id for (post_id,) in query(url, "SELECT post_id FROM posts ORDER BY 1")]


def relabel(database, model, **labels):
    return relabelling.relabel(
        database, "railway", model, lambda posts: labelled(posts, model=model, **labels)
    )


def test_a_correction_survives_an_edit_and_relabelling(database, database_url):
    store(database, post(1), post(2))
    assert correct(database, "railway", "x", "1", sentiment="positive")
    assert correct(database, "railway", "x", "1", topics=["water"])
    assert not correct(database, "railway", "x", "missing", urgent=True)
    store(database, post(1, "edited", version=1))
    list(relabel(database, "new", sentiment="neutral", intent="other"))
    assert query(database_url, "SELECT sentiment, topics, intent FROM posts ORDER BY post_id") == [
        ("positive", ["water"], "other"),
        ("neutral", [], "other"),
    ]
    assert rollups(database_url) == recount(database_url)
    assert corrected_posts(database, "railway").rows() == [
        ("edited", "positive", None, None, ["water"])
    ]


def test_an_interrupted_relabelling_resumes(database, database_url):
    store(database, *(post(n) for n in range(2_500)))
    assert next(relabel(database, "new")) == 2_000
    assert list(relabel(database, "new")) == [500]
    assert query(database_url, "SELECT DISTINCT model FROM posts") == [("new",)]
    assert sum(relabel(database, "new")) == 2_500


def test_retention_keeps_the_rollups_through_a_replay_and_a_new_zone(database, database_url):
    old = [post(1, "#old", posted_at=LONG_AGO), post(2, posted_at=None, received_at=LONG_AGO)]
    store(database, *old, post(3, posted_at=datetime.now(UTC)), trains=["12951"])
    before = rollups(database_url)
    assert retention.retire_some(database, 30) == 2
    assert ids(database_url) == ["3"]
    assert write(database, *old) == {"duplicate": 2}
    assert rollups(database_url) == before
    record_watches(database, [msgspec.structs.replace(BUILT_IN["railway"], timezone="UTC")])
    first_day = "SELECT period::text, posts FROM trains_daily ORDER BY 1 LIMIT 1"
    assert query(database_url, first_day) == [("2020-01-01", 1)]


def test_erasing_an_author_removes_every_copy_for_good(database, database_url):
    theirs = [
        post(101, "#theirs", author="Critic", author_id="7"),
        post(102, author="renamed", author_id="7"),
        post(101, author="Critic", watch="general"),
        post(103, author="other", repost_of="101"),
    ]
    rejects = [
        Reject(watch="railway", source="x", location="a:1", raw=raw, reason="cut")
        for raw in (b'{"author":"critic"', b'{"author":"critical"')
    ]
    store(database, *theirs, *rejects, post(104, author="other"))
    correct(database, "railway", "x", "101", sentiment="neutral")
    assert erasure.erase(database, [], ["@critic"], source=None, watch=None) == 4
    store(database, *theirs, *rejects, post(101, watch="services"))
    assert ids(database_url) == ["104"]
    raws = query(database_url, "SELECT encode(raw, 'escape') FROM rejects ORDER BY 1")
    assert raws == [("",), ('{"author":"critical"',)]
    assert query(database_url, "SELECT * FROM hashtags_daily") == []
    assert rollups(database_url) == recount(database_url)


def test_erasure_finds_an_edit_by_its_new_id_and_a_repost_by_its_text(database, database_url):
    edited = post(1, version=1, url="https://x.com/a/status/11")
    store(database, edited, post(2, "RT @Hari: late", is_repost=True), post(3, "ask @hari: late"))
    assert erasure.erase(database, ["11"], ["hari"], source="x", watch=None) == 2
    assert ids(database_url) == ["3"]


def test_an_id_that_two_sources_share_needs_its_source(database, database_url):
    store(database, post(1), post(1, source="facebook"))
    with pytest.raises(TracksideError, match="--source"):
        erasure.erase(database, ["1"], [], source=None, watch=None)
    assert erasure.erase(database, ["1", "2"], [], source="x", watch=None) == 1
    store(database, post(2))
    assert query(database_url, "SELECT source FROM posts") == [("facebook",)]


def test_an_undone_import_can_be_run_again(database, database_url):
    imported = [post(1, import_id="a.csv@1"), post(2, import_id="a.csv@1")]
    store(database, post(1), post(3, import_id="b.csv@2"))
    store(database, *imported)
    assert erasure.undo_import(database, "a.csv@1", None) == 1
    assert ids(database_url) == ["1", "3"]
    assert rollups(database_url) == recount(database_url)
    with pytest.raises(TracksideError, match="no import"):
        erasure.undo_import(database, "a.csv@1", None)
    assert store(database, *imported) == {"stored": 1, "duplicate": 1}
