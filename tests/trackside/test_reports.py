"""`report`, `export` and `demo`, as commands."""

import csv
import json
import re
from datetime import timedelta
from pathlib import Path
from urllib.request import url2pathname

import pytest

from tests.support.helpers import query
from tests.support.posts import NOON, post, store

LONG_ID = "1875000000000000123"


@pytest.fixture
def filled(trackside, database, database_url):
    trackside.settings["database_url"] = database_url
    store(
        database,
        post(LONG_ID, '=HYPERLINK("x") ring 9876543210,\n"पानी" \\', author="asha"),
        post("007", "@RailMinIndia late", posted_at=NOON - timedelta(days=10), reply_to=LONG_ID),
        post("undated", posted_at=None),
        post("repost", repost_of="007", posted_at=NOON + timedelta(seconds=1.5)),
        topics=["staff", "water"],
    )
    return trackside


def test_an_export_is_masked_and_safe_in_a_spreadsheet(filled):
    filled.run("export", "--out", "posts.csv")
    saved = (filled.folder / "posts.csv").read_text()
    assert saved.startswith("\ufeffwatch,")
    assert not re.search(f"asha|9876543210|{LONG_ID}", saved)
    rows = list(csv.DictReader(saved.splitlines(keepends=True)))
    assert [row["text"][:15] for row in rows[:2]] == ["'@RailMinIndia ", '\'=HYPERLINK("x"']
    assert (rows[1]["posted_at"], rows[1]["topics"]) == ("2026-03-02T17:30:00+05:30", "staff|water")
    assert len(rows) == 4


@pytest.mark.parametrize("name", ["posts.csv", "posts.jsonl"])
def test_an_unmasked_export_replays_to_the_same_posts(filled, database_url, name):
    filled.run("export", "--unmasked", "--out", name)
    filled.run("replay", name, "--watch", "general", "--model", "fast")
    columns = "source, post_id, posted_at, author, text, is_repost, repost_of, reply_to"
    posts = f"SELECT {columns} FROM posts WHERE watch = %s ORDER BY post_id"
    assert query(database_url, posts, ["general"]) == query(database_url, posts, ["railway"])


def test_an_export_can_be_narrowed_and_piped(filled):
    done = filled.run("export", "--format", "jsonl", "--to", "2026-02-28", "--topic", "water")
    assert [json.loads(line)["text"] for line in done.stdout.splitlines()] == ["@RailMinIndia late"]
    assert "Pass --watch railway" in filled.fails("export", "--watch", "services")


def test_a_report_covers_the_newest_week_unless_told(filled):
    name = filled.run("report").stdout.strip()
    assert name == "brief-railway-2026-03-02.html"
    assert "Railway: 24 Feb to 2 Mar 2026" in (filled.folder / name).read_text()
    chosen = filled.run("report", "--days", 3, "--to", "2026-02-21", "--out", "-").stdout
    assert "Railway: 19 Feb to 21 Feb 2026" in chosen


def test_the_demo_shows_alerts_writes_briefs_and_names_the_dashboard(trackside):
    shown = trackside.run("demo").stdout
    assert re.search(r"surge +Train \d{5}", shown)
    assert "trackside serve --demo" in shown
    briefs = [Path(url2pathname(path)) for path in re.findall(r"file://(\S+)", shown)]
    assert ["In their words" in brief.read_text() for brief in briefs] == [True, True]
