"""A real broker, a real database with its default durability, and the real command."""

import argparse
import hashlib
import tempfile
import time
from contextlib import ExitStack, closing, contextmanager
from itertools import count
from pathlib import Path

from kafka import KafkaAdminClient, errors

from db.cluster import Cluster
from producers.publisher import Publisher
from stream.kafka import Broker
from tests.support.command import Trackside
from tests.support.helpers import query
from tests.support.kafka import KafkaServer


def arguments(description):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--texts", nargs="*", help="CSV files with a text column; ours by default")
    return parser


class Rig:
    def __init__(self, folder, cluster, kafka, trackside):
        self.folder, self.cluster, self.kafka, self.trackside = folder, cluster, kafka, trackside
        self._numbers = count()

    def new_topic(self):
        name = f"topic{next(self._numbers)}"
        broker = Broker(self.kafka.servers, name, name, partitions=6, retention_days=1)
        broker.ensure_topic()
        return broker

    @contextmanager
    def new_database(self):
        name = f"run{next(self._numbers)}"
        url = self.cluster.url(name)
        query(url, "CHECKPOINT")
        yield url
        query(self.cluster.url("postgres"), f"DROP DATABASE {name} WITH (FORCE)")

    def consumer(self, broker, url, model="fast"):
        self.trackside.use_broker(broker)
        return self.trackside.spawn("consume", "--model", model, database_url=url)


@contextmanager
def running_rig():
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="trackside-")))
        cluster = Cluster(folder / "database")
        stack.enter_context(cluster.running())
        kafka = stack.enter_context(KafkaServer(folder / "kafka"))
        yield Rig(folder, cluster, kafka, stack.enter_context(Trackside(folder / "commands")))


def publish(broker, batches):
    with Publisher(broker) as publisher:
        for batch in batches:
            publisher.send(batch)
        publisher.flush()


def wait_for_commits(broker, records, processes):
    """Return once the group has committed this many records."""
    with closing(KafkaAdminClient(**broker.options())) as admin:
        while True:
            assert all(process.poll() is None for process in processes), processes[0].log
            try:
                offsets = admin.list_group_offsets(broker.group)[broker.group]
            except errors.RetriableError:
                offsets = {}
            if sum(offset.offset for offset in offsets.values()) >= records:
                return
            time.sleep(0.1)


def peak_megabytes(process, field="VmHWM"):
    status = Path(f"/proc/{process.pid}/status").read_text()
    return int(status.partition(f"{field}:")[2].split()[0]) / 1024


def checksum(posts):
    """Of ids and texts, in any order. `stored_checksum` gives the same for the same posts."""
    digests = [hashlib.md5(f"{post.post_id} {post.text}".encode()).hexdigest() for post in posts]
    return len(digests), sum(int(digest[:8], 16) for digest in digests)


def stored_checksum(url):
    [row] = query(
        url,
        """SELECT count(*), sum(('x' || left(md5(post_id || ' ' || text), 8))::bit(32)::bigint)
        FROM posts WHERE sentiment IS NOT NULL""",
    )
    return row
