import time

import pytest
import requests

from monitor.dashboard import access
from tests.support.dashboard import TOKEN
from tests.support.helpers import query
from tests.support.posts import post, store

RESOLVE = {"watch": "railway", "posts": '[["x", "1"]]', "action": "resolve"}


@pytest.fixture
def stranger(dashboard):
    del dashboard.headers["Authorization"]
    return dashboard


def sign_in(client, token=TOKEN, **form):
    return client.post("/sign-in", data={"token": token, **form}, allow_redirects=False)


def test_nothing_is_shown_or_changed_without_the_token(stranger, database, database_url):
    store(database, post(1))
    for path in ("/", "/desk", "/search", "/export.csv", "/brief", "/alerts/1", "/case", "/docs"):
        response = stranger.get(path, headers={"Authorization": "Bearer wrong"})
        assert "/sign-in" in response.url
        assert "fan" not in response.text
    assert "/sign-in" in stranger.post("/desk/handle", data=RESOLVE).url
    assert sign_in(stranger, "गलत").status_code == 401
    assert not stranger.cookies
    assert query(database_url, "SELECT * FROM handling") == []


def test_a_session_holds_no_token_and_ends_in_time(stranger, monkeypatch):
    cookie = sign_in(stranger).headers["set-cookie"]
    assert "HttpOnly" in cookie and "SameSite=lax" in cookie and TOKEN not in cookie
    assert stranger.get("/desk").url.endswith("/desk")
    monkeypatch.setattr(access, "SESSION_SECONDS", -1)
    extended = f"{int(time.time()) + 99}.{stranger.site.access.new_session().partition('.')[2]}"
    for session in (stranger.site.access.new_session(), extended):
        stranger.cookies.clear()
        response = stranger.get("/desk", cookies={stranger.site.access.cookie: session})
        assert "/sign-in" in response.url


def test_signing_in_leads_only_to_our_own_pages(stranger):
    wanted = {"/desk?topic=water": "/desk?topic=water"} | dict.fromkeys(
        ("//other.example", "/\\other.example", "https://other.example", "/\t/other.example"), "/"
    )
    for page, reached in wanted.items():
        stranger.cookies.clear()
        assert sign_in(stranger, next=page).headers["location"] == reached


def test_a_form_from_another_site_is_refused(stranger, database, database_url):
    store(database, post(1))
    sign_in(stranger)
    foreign = [
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {},
    ]
    for headers in foreign:
        assert stranger.post("/desk/handle", data=RESOLVE, headers=headers).status_code == 403
    assert query(database_url, "SELECT * FROM handling") == []
    assert stranger.post("/desk/handle", data=RESOLVE, headers={"Origin": stranger.address}).ok
    assert len(query(database_url, "SELECT * FROM handling")) == 1


def test_only_our_own_names_are_answered(dashboard):
    names = {
        "localhost:1": 200,
        "[::1]:1": 200,
        "desk.example": 200,
        "rebound.example": 421,
        "[": 421,
    }
    assert {n: dashboard.get("/", headers={"Host": n}).status_code for n in names} == names


def test_a_huge_form_is_refused_unread(stranger):
    request = requests.Request("POST", f"{stranger.address}/sign-in").prepare()
    request.headers["Content-Length"] = str(2**30)
    assert stranger.send(request).status_code == 413


def test_the_token_is_made_once_and_kept_private(tmp_path):
    token = access.kept_token(tmp_path / "home")
    assert access.kept_token(tmp_path / "home") == token != access.kept_token(tmp_path / "other")
    assert [file.stat().st_mode & 0o777 for file in (tmp_path / "home").iterdir()] == [0o600]
