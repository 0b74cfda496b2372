"""What a long-running loop needs from its process: when to stop, and a way to show it is alive."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager


class Life:
    """A loop calls `beat` or `wait` at least every few seconds, or it counts as hung."""

    def __init__(self) -> None:
        self._stop = threading.Event()
        self._last_beat = time.monotonic()
        self._excused = False

    @property
    def stopping(self) -> bool:
        return self._stop.is_set()

    def stop(self) -> None:
        self._stop.set()

    def beat(self) -> None:
        self._last_beat = time.monotonic()

    def silent_seconds(self) -> float:
        return 0 if self._excused else time.monotonic() - self._last_beat

    @contextmanager
    def excused(self) -> Iterator[None]:
        """For one long call that cannot beat."""
        self._excused = True
        try:
            yield
        finally:
            self.beat()
            self._excused = False

    def wait(self, seconds: float) -> None:
        """Pause without counting as hung. Returns at once when asked to stop."""
        end = time.monotonic() + seconds
        while (left := end - time.monotonic()) > 0 and not self._stop.wait(min(left, 1)):
            self.beat()
