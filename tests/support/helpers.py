import os
import socket
import time
from contextlib import ExitStack, closing

import psycopg2
import pytest

_REQUIRE_TOOLS = bool(os.environ.get("REQUIRE_TEST_TOOLS"))


def missing(reason):
    """Skip a test whose server or tool cannot be had. Under .ci/run, fail it."""
    (pytest.fail if _REQUIRE_TOOLS else pytest.skip)(reason)


def wait_until(check, seconds=60):
    """Return the first true result of `check`."""
    deadline = time.monotonic() + seconds
    while not (result := check()):
        assert time.monotonic() < deadline, f"still not true after {seconds} s"
        time.sleep(0.05)
    return result


def free_ports(count):
    with ExitStack() as stack:
        listeners = [socket.create_server(("127.0.0.1", 0)) for _ in range(count)]
        return [stack.enter_context(listener).getsockname()[1] for listener in listeners]


def query(url, statement, parameters=None):
    """Run one statement on a connection of its own, and return its rows as tuples."""
    with closing(psycopg2.connect(url)) as connection:
        connection.autocommit = True
        cursor = connection.cursor()
        cursor.execute(statement, parameters)
        return cursor.fetchall() if cursor.description is not None else []
