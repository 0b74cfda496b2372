"""The monitor as a process."""

import re
from datetime import UTC, datetime
from urllib.request import urlopen

import pytest
from sqlalchemy import make_url

from producers.publisher import Publisher
from tests.support.helpers import query, wait_until
from tests.support.posts import post, store
from tests.support.webhook import Webhook

CALL = "Please send a doctor to coach S5 of 12951, my father has chest pain"


@pytest.fixture(autouse=True)
def _connected(trackside, database, database_url, webhook):
    trackside.settings |= {"database_url": database_url, "alert_urls": webhook.url}


def call(post_id):
    return post(post_id, CALL, posted_at=datetime.now(UTC))


def test_a_call_published_to_kafka_reaches_the_webhook(trackside, broker, webhook):
    trackside.use_broker(broker)
    broker.ensure_topic()
    monitor = trackside.spawn("monitor")
    trackside.spawn("consume", "--model", "fast")
    with Publisher(broker) as publisher:
        publisher.send([call(1)])
        publisher.flush()
    [message] = wait_until(lambda: webhook.messages)
    assert CALL in message["message"]
    with urlopen(re.search(r"http://\S+/metrics", monitor.log)[0]) as metrics:
        assert 'trackside_alerts_total{kind="urgent"} 1.0' in metrics.read().decode()
    assert monitor.stop() == 0
    assert "doctor" not in monitor.log


def test_no_alert_is_lost_to_a_kill_an_outage_or_a_hanging_channel(
    trackside, cluster, database, database_url, webhook
):
    with Webhook() as other:
        trackside.settings["alert_urls"] = f"{webhook.url} {other.url}"
        webhook.status = 500
        webhook.gate.clear()
        store(database, call(1), urgent=True)
        monitor = trackside.spawn("monitor")
        wait_until(lambda: webhook.requests and other.messages)
        wait_until(lambda: query(database_url, "SELECT count(*) FROM store.outbox") == [(1,)])
        monitor.kill()
        webhook.gate.set()
        monitor = trackside.spawn("monitor")
        monitor.wait_for("did not accept")

        server, name = cluster.url("postgres"), make_url(database_url).database
        cut = "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = %s"
        query(server, cut, [name])
        monitor.wait_for("The wait is over")
        webhook.status = 200
        wait_until(lambda: webhook.messages)
        assert monitor.stop() == 0
        assert len(webhook.messages) == len(other.messages) == 1
        assert "secret-path" not in monitor.log


def test_once_judges_one_watch_or_all(trackside, database):
    store(database, post(1), post(1, watch="services"), urgent=True)
    said = [
        trackside.run("monitor", "--once", *watch).stdout for watch in (["--watch", "services"], [])
    ]
    assert said == ["urgent 1, surge 0, chronic 0, silence 0\n"] * 2
    assert "no watch 'tram'" in trackside.fails("monitor", "--watch", "tram")
