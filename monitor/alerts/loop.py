"""The daemon: a thread for each line of work, so that none holds up an urgent post."""

import time
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from db.connection import Database
from monitor.alerts.delivery import Channel, enlist
from monitor.alerts.monitor import Monitor
from stream.errors import UnavailableError
from stream.life import Life
from stream.patience import StoppedError, patiently

_POLL_SECONDS = 0.2
# After an outage of the database, the consumers need this long to store a heartbeat again.
_GRACE_SECONDS = 60


@dataclass
class _Job:
    action: Callable[[Life], object]
    seconds: float
    # It also rests this many times as long as it worked, which bounds its share of the database.
    rest: float = 0
    grace: float = 0
    due_at: float = 0

    def run_if_due(self, life: Life) -> None:
        started = time.monotonic()
        if started >= self.due_at:
            self.action(life)
            ended = time.monotonic()
            self.due_at = ended + max(
                self.seconds, min(self.rest * (ended - started), 12 * self.seconds)
            )


def run(monitor: Monitor, database: Database, channels: Sequence[Channel], life: Life) -> None:
    """Until `life` is stopped. It beats only while every thread does."""

    def deliver(channel: Channel, own: Life) -> None:
        while not own.stopping and channel.send_next(database, at_once=False):
            own.beat()

    patiently(lambda: enlist(database, channels, monitor.watch), life)
    lines = [
        [_Job(monitor.urgent, 0), _Job(monitor.heartbeats, 5, grace=_GRACE_SECONDS)],
        [
            _Job(monitor.trends, 5, rest=10),
            _Job(monitor.chronic, 30, rest=100),
            _Job(lambda _: enlist(database, channels, monitor.watch), 3600),
        ],
        *([_Job(partial(deliver, channel), 0)] for channel in channels),
    ]
    lives = [Life() for _ in lines]
    with ThreadPoolExecutor(len(lines), "monitor") as pool:
        threads = [pool.submit(_work, *each) for each in zip(lines, lives, strict=True)]
        while not life.stopping and not wait(threads, _POLL_SECONDS, FIRST_EXCEPTION).done:
            if max(own.silent_seconds() for own in lives) < life.silent_seconds():
                life.beat()
        for own in (life, *lives):
            own.stop()
    for thread in threads:
        thread.result()


def _work(jobs: Sequence[_Job], life: Life) -> None:
    def step() -> None:
        try:
            for job in jobs:
                job.run_if_due(life)
        except UnavailableError:
            for job in jobs:
                job.due_at = max(job.due_at, time.monotonic() + job.grace)
            raise

    with suppress(StoppedError):
        while not life.stopping:
            patiently(step, life)
            life.wait(_POLL_SECONDS)
            life.beat()
