import psycopg2
import pytest

from tests.support.helpers import query


def test_start_opens_the_database_to_its_owner_and_the_analyst_until_stop(trackside):
    assert "trackside db start" in trackside.fails("db", "url")
    trackside.run("db", "start")
    owner = trackside.run("db", "url").stdout.strip()
    analyst = trackside.run("db", "url", "--analyst").stdout.strip()
    assert query(owner, "SELECT current_user, count(*) FROM public.posts") == [("trackside", 0)]
    assert query(analyst, "SELECT current_user, count(*) FROM posts") == [("trackside_analyst", 0)]
    with pytest.raises(psycopg2.errors.InsufficientPrivilege):
        query(analyst, "SELECT FROM public.posts")
    assert trackside.run("db", "url", "--demo").stdout.endswith("/demo\n")
    trackside.run("db", "stop")
    assert not (trackside.home / "postgres/server/data/postmaster.pid").exists()


def test_the_analysts_url_for_a_configured_server_holds_nothing_of_the_owner(
    trackside, closed_port
):
    place = f"127.0.0.1:{closed_port}/posts"
    url = f"postgresql://boss:secret@{place}?sslmode=require&password=secret"
    trackside.settings["database_url"] = url
    assert trackside.run("db", "url").stdout == f"{url}\n"
    printed = trackside.run("db", "url", "--analyst", analyst_password="a/b@c").stdout
    assert printed == f"postgresql://trackside_analyst:a%2Fb%40c@{place}?sslmode=require\n"
    assert "TRACKSIDE_ANALYST_PASSWORD" in trackside.fails("db", "url", "--analyst")
    assert "TRACKSIDE_DATABASE_URL" in trackside.fails("db", "start")
