"""The consumer daemon, as a process, on real Kafka and real PostgreSQL."""

import json
from contextlib import closing
from datetime import timedelta
from urllib.request import urlopen

import psycopg2
import pytest
from kafka import KafkaAdminClient, KafkaProducer, TopicPartition, errors

from producers.publisher import Publisher
from stream import wire
from stream.events import Deletion
from stream.kafka import Broker
from tests.support.helpers import query, wait_until
from tests.support.posts import NOON, post
from tests.support.recount import recount, rollups

CONSUME = ("consume", "--model", "fast")


@pytest.fixture(autouse=True)
def _connected(trackside, broker, database, database_url):
    trackside.use_broker(broker)
    trackside.settings["database_url"] = database_url
    broker.ensure_topic()


def publish(broker, *events):
    with Publisher(broker) as publisher:
        publisher.send(events)
        publisher.flush()


def wait_for_posts(url, count):
    wait_until(lambda: query(url, "SELECT count(*) FROM posts") == [(count,)])


def test_two_consumers_store_what_a_replay_without_kafka_stores(
    trackside, broker, cluster, database_url
):
    texts = ["Train 12951 is late #RailMadad", "Thanks, lovely food", "कोच में पानी नहीं है"]
    archive = trackside.folder / "posts.jsonl"
    rows = (
        {
            "id": f"p{n}",
            "text": f"{texts[n % 3]} {n}",
            "created_at": (NOON + timedelta(minutes=n)).isoformat(),
            "author": "RailwaySeva" if n % 10 == 0 else f"person{n}",
        }
        for n in range(3_000)
    )
    archive.write_text("\n".join(map(json.dumps, rows)))
    broker.ensure_topic()
    consumers = []
    with closing(KafkaAdminClient(**broker.options())) as admin:

        def all_have_partitions():
            try:
                group = admin.describe_groups([broker.group])[broker.group]
            except errors.BrokerResponseError:  # the group is not there yet
                return False
            return len(group["members"]) == len(consumers) and group["group_state"] == "Stable"

        for _ in range(2):
            consumers.append(trackside.spawn(*CONSUME))
            wait_until(all_have_partitions)
    for _ in range(2):
        trackside.run("replay", archive)
    wait_until(lambda: broker.backlog() == 0)
    assert [consumer.stop() for consumer in consumers] == [0, 0]
    assert not any("stored 0," in consumer.log for consumer in consumers)

    direct_url = cluster.url("direct")
    trackside.run("replay", archive, "--model", "fast", kafka=None, database_url=direct_url)
    contents = "SELECT to_jsonb(posts) - 'received_at' FROM posts ORDER BY post_id"
    stored = query(database_url, contents)
    assert len(stored) == 3_000
    assert stored == query(direct_url, contents)
    assert rollups(database_url) == recount(database_url) == rollups(direct_url)
    assert query(database_url, "SELECT sum(left_out) FROM sentiment_daily") == [(300,)]


def test_bad_records_are_rejected_and_their_neighbours_stored(trackside, broker, database_url):
    bad = [b"\xff not json", b'{"type":"post.v9"}', b'{"a":' + b"[" * 100_000, None]
    cut = rb'{"type":"post.v1","watch":"general","source":"s","post_id":"2","text":"a\u0000\ud83d"}'
    elsewhere = wire.encode(post(3, watch="unknown"))
    with closing(KafkaProducer(**broker.options(), compression_type="snappy")) as producer:
        for value in (wire.encode(post(1, "fine")), *bad, elsewhere, cut):
            producer.send(broker.topic, value, b"one partition").get()
    publish(broker, Deletion(watch="railway", source="x", post_id="4"), post(4))
    trackside.run(*CONSUME, "--until-idle")
    assert query(database_url, "SELECT text FROM posts ORDER BY post_id") == [
        ("fine",),
        ("a\ufffd\ufffd",),
    ]
    raws = {bytes(raw) for (raw,) in query(database_url, "SELECT raw FROM rejects")}
    assert raws == {value or b"" for value in (*bad, elsewhere)}
    assert broker.backlog() == 0


def test_a_database_outage_is_waited_out_and_nothing_is_committed_meanwhile(
    trackside, broker, cluster, database_url
):
    consumer = trackside.spawn(*CONSUME)
    publish(broker, post(1))
    wait_until(lambda: broker.backlog() == 0)
    [(name,)] = query(database_url, "SELECT current_database()")
    admin = cluster.url("postgres")
    query(admin, f"ALTER DATABASE {name} ALLOW_CONNECTIONS false")
    query(
        admin, "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = %s", [name]
    )
    publish(broker, *(post(n) for n in range(2, 50)))
    consumer.wait_for("PostgreSQL is not available")
    assert broker.backlog() == 48
    assert trackside.run("health").stdout.startswith("healthy")
    query(admin, f"ALTER DATABASE {name} ALLOW_CONNECTIONS true")
    wait_for_posts(database_url, 49)
    assert query(database_url, "SELECT * FROM rejects") == []
    address = consumer.log.partition("metrics at ")[2].split()[0]
    stored = b'trackside_posts_total{outcome="stored"} 49.0'
    wait_until(lambda: stored in urlopen(address).read())
    assert consumer.stop() == 0


def test_a_consumer_waits_for_its_broker_and_heeds_a_signal_meanwhile(
    trackside, broker, kafka_server, database_url
):
    ours = Broker(kafka_server.servers, broker.topic, broker.group, 3, 1)
    trackside.use_broker(ours)
    ours.ensure_topic()
    publish(ours, post(1), post(2), post(3))
    kafka_server.stop()
    try:
        patient, impatient = trackside.spawn(*CONSUME), trackside.spawn(*CONSUME)
        patient.wait_for(f"Kafka at {ours.servers} does not answer")
        impatient.wait_for("Waiting for it")
        assert impatient.stop() == 0
    finally:
        kafka_server.start()
    wait_for_posts(database_url, 3)


def test_a_hang_fails_the_health_check_and_ends_the_process(trackside, broker, database_url):
    consumer = trackside.spawn(*CONSUME, hang_seconds=12)
    publish(broker, post(1))
    wait_until(lambda: broker.backlog() == 0)
    with closing(psycopg2.connect(database_url)) as blocker:
        blocker.cursor().execute("LOCK store.daily_parts")
        publish(broker, post(2))
        wait_until(lambda: "Not making progress" in trackside.run("health", check=False).stderr)
        assert consumer.wait(30) == 70
    assert broker.backlog() == 1


def test_records_that_expire_unread_become_a_gap(trackside, broker, database_url):
    publish(broker, post(1))
    trackside.run(*CONSUME, "--until-idle")
    publish(broker, post(1, version=1), post(1, version=2))
    with closing(KafkaAdminClient(**broker.options())) as admin:
        admin.delete_records({TopicPartition(broker.topic, n): -1 for n in range(3)})
    publish(broker, post(1, "kept", version=3))
    trackside.run(*CONSUME, "--until-idle")
    assert query(database_url, "SELECT text FROM posts") == [("kept",)]
    gaps = "SELECT source, ended_at - started_at < '5 minutes' FROM gaps WHERE watch = 'railway'"
    assert query(database_url, gaps) == [("kafka", True)]
