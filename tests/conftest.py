"""Real PostgreSQL, real Kafka and the real command."""

import os
import socket
import uuid

import pytest

from db.cluster import Cluster
from tests.support.command import Trackside
from tests.support.helpers import missing, query
from tests.support.kafka import KafkaServer, NoKafkaError

# No test may reach the developer's own database, accounts or alert channels.
_SETTINGS = {
    name: os.environ.pop(name) for name in list(os.environ) if name.startswith("TRACKSIDE_")
}


def pytest_configure(config):
    # kafka-python reads its schemas with calls that Python 3.11 and 3.12 call deprecated.
    config.addinivalue_line("filterwarnings", "ignore:(read|open)_text is deprecated")


@pytest.fixture(scope="session")
def cluster(tmp_path_factory):
    shared = Cluster(tmp_path_factory.mktemp("cluster"))
    with shared.running():
        query(shared.url("postgres"), "ALTER SYSTEM SET fsync = off")
        query(shared.url("postgres"), "SELECT pg_reload_conf()")
        yield shared


@pytest.fixture
def database_url(cluster):
    """An empty database of this test's own."""
    name = f"test_{uuid.uuid4().hex}"
    yield cluster.url(name)
    query(cluster.url("postgres"), f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture
def database(database_url):
    """The database at `database_url`, migrated."""
    from db.connection import Database
    from db.schema import prepare

    with Database(database_url) as opened:
        prepare(opened, None)
        yield opened


@pytest.fixture(scope="session")
def kafka_server(tmp_path_factory):
    """Our own broker. A test that stops or freezes it leaves it running again."""
    try:
        server = KafkaServer(tmp_path_factory.mktemp("kafka"))
    except NoKafkaError as reason:
        missing(
            f"No Kafka broker: {reason}. It needs Java 17 and Maven, which `make test` installs."
        )
    with server:
        yield server


@pytest.fixture
def broker(request):
    """A topic, not yet created, and a group of this test's own."""
    from stream.kafka import Broker

    servers = _SETTINGS.get("TRACKSIDE_KAFKA") or request.getfixturevalue("kafka_server").servers
    name = f"trackside-test-{uuid.uuid4().hex}"
    return Broker(servers, topic=name, group=name, partitions=3, retention_days=1)


@pytest.fixture
def closed_port():
    """A loopback port that refuses connections, and that nothing else can take."""
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        yield reserved.getsockname()[1]


@pytest.fixture
def trackside(tmp_path, closed_port):
    """The command, with a scratch home and no way to reach the real X or Bluesky."""
    nowhere = f"127.0.0.1:{closed_port}"
    with Trackside(
        tmp_path / "trackside",
        x_url=f"http://{nowhere}",
        bluesky_url=f"ws://{nowhere}",
        database_port=0,
    ) as command:
        yield command
