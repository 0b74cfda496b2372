"""Each fault takes the stage, the traffic and the run's seeded random numbers."""

import os
import signal
import time
from contextlib import closing, suppress

import psycopg2

from tests.support.helpers import query, wait_until

_OUR_SESSIONS = "FROM pg_stat_activity WHERE application_name = 'trackside'"


def patiently(url, statement):
    """The rows, once the database is back."""

    def attempt():
        with suppress(psycopg2.OperationalError):
            return [query(url, statement)]

    return wait_until(attempt, 120)[0]


def _kill(stage, *names):
    with stage.lock:
        for name in names:
            if stage.processes[name]:
                stage.processes[name].kill()


def kill_consumer(stage, traffic, random):
    _kill(stage, random.choice(stage.consumers()))


def kill_consumers_in_a_write(stage, traffic, random):
    """The write is held at its last step, so that the kill is sure to land inside it."""
    wait_until(lambda: patiently(stage.url, "SELECT to_regclass('store.daily_parts')")[0][0], 120)
    with closing(psycopg2.connect(stage.url)) as blocker:
        blocker.cursor().execute("LOCK store.daily_parts IN SHARE MODE")
        traffic.publish_emergency()
        waiting = f"SELECT 1 {_OUR_SESSIONS} AND wait_event = 'relation' AND query ~ 'staged|COPY'"
        wait_until(lambda: query(stage.url, waiting), 180)
        _kill(stage, *stage.consumers())


def kill_producer(stage, traffic, random):
    with stage.lock:
        if stage.producer:
            stage.producer.kill()


def kill_monitor(stage, traffic, random):
    _kill(stage, "monitor")


def add_or_remove_consumer(stage, traffic, random):
    with stage.lock:
        names = stage.consumers()
        if len(names) == 1 or (len(names) == 2 and random.random() < 0.5):
            stage.processes[f"consumer {len(names)}"] = None
        elif leaving := stage.processes.pop(names[-1]):
            leaving.terminate()


def restart_broker(stage, traffic, random):
    random.choice((stage.kafka.stop, stage.kafka.kill))()
    stage.kafka.start()


def freeze_broker(stage, traffic, random):
    """Sometimes for longer than the group's session timeout."""
    stage.kafka.freeze()
    time.sleep(random.uniform(2, 14))
    stage.kafka.thaw()


def crash_database(stage, traffic, random):
    """Losing a process makes PostgreSQL drop every session and recover from its log."""
    writer = "SELECT pid FROM pg_stat_activity WHERE backend_type = 'walwriter'"
    [(pid,)] = wait_until(lambda: patiently(stage.url, writer))
    os.kill(pid, signal.SIGKILL)
    wait_until(lambda: patiently(stage.url, writer) not in ([], [(pid,)]))


def cut_connections(stage, traffic, random):
    patiently(stage.url, f"SELECT pg_terminate_backend(pid) {_OUR_SESSIONS}")


def inject_bad_records(stage, traffic, random):
    post = b'{"type":"post.v1","watch":"railway","source":"x","post_id":"1","text":'
    traffic.publish_bad(random.randbytes(200))
    traffic.publish_bad(post + b'"cut o')
    traffic.publish_bad(post + b'"' + b"a" * 1_010_000 + b'"}')
    traffic.publish_bad(post + b'"a","deep":' + b"[" * 200_000 + b"]" * 200_000 + b"}")


ALL = (
    kill_consumer,
    kill_consumers_in_a_write,
    kill_producer,
    kill_monitor,
    add_or_remove_consumer,
    restart_broker,
    freeze_broker,
    crash_database,
    cut_connections,
    inject_bad_records,
)
