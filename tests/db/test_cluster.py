import os
import shutil
import signal
import socket
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import psycopg2
import pytest

from db.cluster import Cluster
from stream.errors import TracksideError
from tests.support.helpers import query, wait_until

_USE_UNTIL_KILLED = """
import pathlib, sys
from db.cluster import Cluster
with Cluster(pathlib.Path(sys.argv[1])).running():
    print("in", flush=True)
    sys.stdin.read()
"""


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    """Far past the limit on a socket's path, with odd characters, inside a private folder."""
    private = tmp_path_factory.mktemp("private")
    private.chmod(0o700)
    return private / "it's a home, भारत" / ("deep" * 40) / "trackside"


@pytest.fixture
def private(home):
    cluster = Cluster(home)
    yield cluster
    cluster.stop()


def _pid_file(home):
    return home / "postgres/server/data/postmaster.pid"


def _answers(url):
    try:
        return query(url, "SELECT 1") == [(1,)]
    except psycopg2.OperationalError:
        return False


def test_runs_in_an_awkward_home_and_loosens_no_folder(private, home):
    with private.running():
        assert query(private.url(), "SELECT current_database()") == [("trackside",)]
        assert query(private.url(), "SHOW listen_addresses") == [("",)]
        for folder in (home, home.parents[2], private.socket_path.parent):
            assert stat.S_IMODE(folder.stat().st_mode) == 0o700
    assert not private.socket_path.parent.exists()


def test_commands_that_start_at_once_share_one_new_server(tmp_path):
    def use(number):
        cluster = Cluster(tmp_path)
        with cluster.running():
            return query(cluster.url(), "SELECT %s", [number])[0][0], cluster.analyst_password

    with ThreadPoolExecutor(4) as pool:
        numbers, passwords = zip(*pool.map(use, range(4)), strict=True)
    assert numbers == (0, 1, 2, 3)
    assert len(set(passwords)) == 1
    assert not _pid_file(tmp_path).exists()


def test_stops_with_its_last_user(private, home):
    with private.running():
        with Cluster(home).running():
            url = private.url()
        assert _answers(url)
    assert not _answers(url)


def test_the_server_of_a_killed_command_is_taken_over_and_stopped(private, home):
    command = [sys.executable, "-c", _USE_UNTIL_KILLED, home]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as user:
        assert user.stdout.readline() == b"in\n"
        user.kill()
    assert _pid_file(home).exists()
    with private.running():
        assert _answers(private.url())
    assert not _pid_file(home).exists()


def test_a_killed_server_comes_back_at_the_same_url_with_its_data(private, home):
    with private.running():
        url = private.url("crash")
        query(url, "CREATE TABLE kept AS SELECT 7 AS number")
        [(started,)] = query(url, "SELECT pg_postmaster_start_time()")
        os.kill(int(_pid_file(home).read_text().split()[0]), signal.SIGKILL)
        wait_until(lambda: not _answers(url))
        wait_until(lambda: _answers(url))
        assert query(url, "SELECT number FROM kept") == [(7,)]
        assert query(url, "SELECT pg_postmaster_start_time() > %s", [started]) == [(True,)]


def test_a_copy_of_the_home_opens(private, home, tmp_path):
    with private.running():
        query(private.url("copied"), "CREATE TABLE kept AS SELECT 7 AS number")
    copy = Cluster(shutil.copytree(home, tmp_path / "copy", symlinks=True))
    with private.running():
        query(private.url("copied"), "UPDATE kept SET number = 8")
        # As if it had been copied while the original was running.
        (tmp_path / "copy/postgres/socket").unlink()
        (tmp_path / "copy/postgres/socket").symlink_to(private.socket_path.parent)
        with copy.running():
            assert query(copy.url("copied"), "SELECT number FROM kept") == [(7,)]
        assert _answers(private.url())


def test_lower_case_and_words_go_beyond_ascii(database_url):
    assert query(database_url, r"SELECT lower('É'), 'भारत' ~ '^\w+$'") == [("é", True)]


def test_the_servers_log_quotes_no_text(private, home):
    with private.running(), pytest.raises(psycopg2.DataError):
        query(private.url(), "SELECT 'my father is ill'::integer")
    log = (home / "postgres/server.log").read_text()
    assert "ready to accept connections" in log
    assert "father" not in log


def test_start_opens_a_port_with_passwords_and_cuts_nobody_off(private):
    with private.running():
        connection = psycopg2.connect(private.url())
        port = private.start(0)
        connection.cursor().execute("SELECT 1")
        connection.close()
    url = private.loopback_url()
    assert private.start(0) == port == urlsplit(url).port
    assert query(url, "SELECT length(repeat('x', 9)), repeat('é', 999999)") == [(9, "é" * 999999)]
    assert not _answers(url.replace(urlsplit(url).password, "wrong"))
    private.stop()
    assert private.loopback_url() is None
    assert not private.socket_path.exists()


def test_a_port_in_use_names_the_setting(private):
    with (
        socket.create_server(("127.0.0.1", 0)) as taken,
        pytest.raises(TracksideError, match="TRACKSIDE_DATABASE_PORT"),
    ):
        private.start(taken.getsockname()[1])


def test_data_of_another_version_names_that_version(tmp_path):
    (tmp_path / "postgres/server/data").mkdir(parents=True)
    (tmp_path / "postgres/server/data/PG_VERSION").write_text("99\n")
    with pytest.raises(TracksideError, match="PostgreSQL 99"), Cluster(tmp_path).running():
        pass
