"""Runs a listener on a thread, on a clock that hurries through every wait."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from datetime import UTC, datetime

import pytest

from producers.outlet import Outlet
from stream.events import Post
from stream.life import Life
from stream.patience import StoppedError
from stream.watch import Watch
from tests.support.helpers import wait_until

RAIL = Watch(name="rail", hashtags=("RailHelp",))


class Clock:
    def __init__(self):
        self.now = datetime(2026, 3, 10, 6, tzinfo=UTC).timestamp()

    def __call__(self):
        return self.now

    def pass_by(self, seconds):
        """Let a running listener live through this much time."""
        end = self.now + seconds
        wait_until(lambda: self.now >= end)


class _HurriedLife(Life):
    def __init__(self, clock):
        super().__init__()
        self._clock = clock

    def wait(self, seconds):
        step = max(seconds, 0.1)
        self._clock.now += step
        time.sleep(0.0005)


class Sink:
    """Confirms nothing while it is `down`."""

    def __init__(self):
        self.events, self.unconfirmed = [], []
        self.down = False
        self.life = None

    def send(self, events):
        self.unconfirmed += events

    def flush(self):
        wait_until(lambda: not self.down or self.life.stopping)
        sent, self.unconfirmed = self.unconfirmed, []
        if self.down:
            raise StoppedError
        self.events += sent

    def of(self, kind):
        return [event for event in self.events if isinstance(event, kind)]

    def texts(self):
        return {post.text for post in self.of(Post)}

    def await_text(self, text):
        wait_until(lambda: text in self.texts(), 20)
        return next(post for post in self.of(Post) if post.text == text)


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def sink():
    return Sink()


@pytest.fixture
def running(clock, sink):
    @contextmanager
    def run(source, listen, watches=None):
        sink.life = life = _HurriedLife(clock)
        with ThreadPoolExecutor(1) as pool:
            listener = pool.submit(listen, Outlet(source, watches or [RAIL], sink, life, clock))
            try:
                yield listener
            finally:
                life.stop()
                with suppress(StoppedError):
                    listener.result()

    return run
