"""Streams posts through real Kafka and PostgreSQL under seeded faults, and checks the result."""

import argparse
import re
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from random import Random

from stream.errors import UnavailableError
from tests.chaos import faults
from tests.chaos.stage import running_stage
from tests.chaos.traffic import Traffic
from tests.support.command import COMMAND
from tests.support.helpers import query, wait_until
from tests.support.recount import recount, rollups


def schedule(seed, count):
    """Every kind of fault in turn, in a new order each round."""
    random, rounds = Random(seed), range(count // len(faults.ALL) + 1)
    return [fault for _ in rounds for fault in random.sample(faults.ALL, len(faults.ALL))][:count]


def run(folder, seed, posts, planned, consumer_command=COMMAND):
    """Returns what is wrong at the end."""
    random = Random(seed)
    with running_stage(folder, consumer_command) as stage:
        traffic = Traffic(stage, seed)
        for fault in planned:
            traffic.queue_archive(posts // len(planned))
            traffic.publish_emergency()
            time.sleep(random.uniform(0.5, 4))
            print(f"seed {seed}: {fault.__name__}", file=sys.stderr)
            fault(stage, traffic, random)
        wait_until(lambda: _is_drained(stage), 600)
        # The monitor has no backlog to ask about, so it gets time.
        with suppress(AssertionError):
            wait_until(lambda: not _alert_problems(stage, traffic), 120)
        return _storage_problems(stage.url, traffic) + _alert_problems(stage, traffic)


def _is_drained(stage):
    time.sleep(1)
    with suppress(UnavailableError):
        return not stage.archives and stage.broker.backlog() == 0


def _storage_problems(url, traffic):
    problems = []
    stored = query(url, "SELECT post_id, text FROM posts")
    if lost := traffic.texts.items() - set(stored):
        problems.append(f"{len(lost)} posts are lost or changed")
    if (extra := len(stored) + len(lost) - len(traffic.texts)) > 0:
        problems.append(f"{extra} posts are stored that should not be")
    if rollups(url) != recount(url):
        problems.append("the rollups differ from a recount")
    rejects = [
        (place, bytes(raw)) for place, raw in query(url, "SELECT location, raw FROM rejects")
    ]
    if sorted(rejects) != sorted(traffic.bad_records):
        problems.append(f"{len(rejects)} rejects for {len(traffic.bad_records)} bad records")
    return problems


def _alert_problems(stage, traffic):
    urgent = query(
        stage.url,
        """SELECT post_id, array_remove(array_agg(alert_id), NULL)
        FROM posts LEFT JOIN (
            SELECT * FROM alert_posts WHERE alert_id IN (
                SELECT alert_id FROM alerts WHERE kind = 'urgent'
            )
        ) raised USING (watch, source, post_id)
        WHERE urgent AND counted OR source = 'live' GROUP BY 1""",
    )
    paged = {number for page in stage.pages for number in _alerts_named(page["message"])}
    problems = []
    if wrong := [post_id for post_id, alerts in urgent if len(alerts) != 1]:
        problems.append(f"{len(wrong)} urgent posts do not have exactly one alert")
    if silent := [p for p, alerts in urgent if p in traffic.emergencies and not paged & {*alerts}]:
        problems.append(f"{len(silent)} live emergencies never reached the webhook")
    return problems


def _alerts_named(message):
    """By their links, and in the ranges that end a long digest."""
    yield from map(int, re.findall(r"/alerts/(\d+)", message))
    for first, last in re.findall(r"(\d+)(?:-(\d+))?", message.partition("/alerts, numbered")[2]):
        yield from range(int(first), int(last or first) + 1)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, nargs="+", default=[1, 2, 3, 4, 5])
    parser.add_argument("--posts", type=int, default=200_000)
    parser.add_argument("--faults", type=int, default=50)
    options = parser.parse_args()
    for seed in options.seeds:
        with tempfile.TemporaryDirectory(prefix="trackside-") as folder:
            problems = run(Path(folder), seed, options.posts, schedule(seed, options.faults))
        print(f"seed {seed}: {'; '.join(problems) or 'nothing lost'}", flush=True)
        if problems:
            sys.exit(1)


if __name__ == "__main__":
    main()
