"""sql, status, purge and relabel, and how any command fails."""

import json
from datetime import UTC, datetime

import pytest
from sqlalchemy import make_url

from stream.events import Gap, Heartbeat
from tests.support.helpers import query
from tests.support.posts import NOON, post, store


@pytest.fixture
def command(trackside, database, database_url):
    trackside.settings["database_url"] = database_url
    return trackside


def test_sql_keeps_a_post_as_text_in_every_format(command, database):
    text = '=HYPERLINK("x") [bold]\x1b[2J'
    store(database, post("1875000000000000123", text))
    select = "SELECT post_id, text, -1.5 AS n, '100%' AS n FROM posts"
    assert json.loads(command.run("sql", select, "--format", "json").stdout) == [
        {"post_id": "1875000000000000123", "text": text, "n": -1.5, "n_4": "100%"}
    ]
    row = command.run("sql", select, "--format", "csv").stdout.splitlines()[1]
    assert row == '\'1875000000000000123,"\'=HYPERLINK(""x"") [bold]\x1b[2J",-1.5,100%'
    assert "[bold]\ufffd[2J" in command.run("sql", select).stdout


def test_sql_changes_nothing_unless_asked(command, database, database_url):
    store(database, post(1))
    assert "read-only" in command.fails("sql", "DELETE FROM posts")
    command.run("sql", "--write", "DELETE FROM posts")
    assert query(database_url, "SELECT * FROM sentiment_daily") == []


def test_status_shows_posts_the_cap_and_open_gaps(command, database):
    ours = {"watch": "railway", "source": "x"}
    store(
        database,
        post(1, import_id="a.csv@1"),
        post(2, posted_at=None),
        Heartbeat(**ours, at=NOON, read_today=2_000, daily_cap=2_000),
        Gap(**ours, started_at=NOON, reason="the daily cap is reached"),
    )
    shown = json.loads(command.run("status", "--format", "json", "--watch", "railway").stdout)
    assert [(row["posts"], row["undated"]) for row in shown["watches"]] == [(2, 1)]
    assert shown["live_sources"][0]["read_today"] == 2_000
    assert shown["imports"][0]["import_id"] == "a.csv@1"
    assert "the daily cap is reached" in command.run("status").stdout


def test_purge_erases_undoes_and_applies_retention(command, database, database_url):
    now = datetime.now(UTC)
    store(
        database,
        post(1),
        post(2, author="critic"),
        post(3, import_id="a.csv@1"),
        post(4, posted_at=now.replace(year=2020)),
        post(5, posted_at=now),
    )
    assert "Say what to remove" in command.fails("purge")
    assert command.run("purge", "--id", "1", "--author", "Critic").stdout == "removed 2 posts\n"
    command.run("purge", "--import", "a.csv@1")
    command.run("purge", "--expired", retention_days=30)
    assert query(database_url, "SELECT post_id FROM posts") == [("5",)]


def test_relabel_applies_the_model_and_the_watchs_accounts(command, database, database_url):
    store(database, post(1, "Thank you, excellent service!", author="New_Desk"))
    (command.folder / "trackside.toml").write_text('[watches.railway]\nofficial = ["@new_desk"]')
    command.run("relabel", "--model", "fast")
    labels = query(database_url, "SELECT sentiment, voice, left(model, 4) FROM posts")
    assert labels == [("positive", "official", "fast")]


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"retention_days": "soon"}, "TRACKSIDE_RETENTION_DAYS"),
        ({"database_url": "mysql://host/db"}, "TRACKSIDE_DATABASE_URL"),
        ({"config": "missing.toml"}, "missing.toml"),
    ],
)
def test_a_bad_setting_is_named(trackside, settings, cause):
    assert cause in trackside.fails("status", **settings)


@pytest.mark.parametrize(
    ("config", "cause"),
    [
        ("retension_days = 3", "retension_days"),
        ('[watches.a]\ntimezone = "Asia/Nowhere"', "Asia/Nowhere"),
        ('[watches.a]\nhashtag = ["b"]', "hashtag"),
        ("[watches", "line 1|end of document"),
    ],
)
def test_a_mistake_in_the_config_file_is_named(trackside, config, cause):
    (trackside.folder / "trackside.toml").write_text(config)
    line = trackside.fails("status")
    assert any(words in line for words in cause.split("|"))


def test_a_wrong_password_ends_even_a_daemon_and_is_not_shown(trackside, database_url, closed_port):
    url = make_url(database_url).set(password="hunter2").render_as_string(hide_password=False)
    line = trackside.fails("consume", database_url=url, kafka=f"127.0.0.1:{closed_port}")
    assert "password authentication failed" in line
    assert "hunter2" not in line


def test_a_command_that_is_no_daemon_does_not_wait_for_a_server(trackside, closed_port):
    url = f"postgresql://nobody@127.0.0.1:{closed_port}/none"
    assert "PostgreSQL is not available" in trackside.fails("status", database_url=url)
