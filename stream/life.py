"""What a long-running loop needs from its process: when to stop, and a way to show it is alive."""

import threading
import time


class Life:
    """A loop calls `beat` or `wait` at least every few seconds, or it counts as hung."""

    def __init__(self) -> None:
        self._stop = threading.Event()
        self.last_beat = time.monotonic()

    @property
    def stopping(self) -> bool:
        return self._stop.is_set()

    def stop(self) -> None:
        self._stop.set()

    def beat(self) -> None:
        self.last_beat = time.monotonic()

    def wait(self, seconds: float) -> None:
        """Pause without counting as hung. Returns at once when asked to stop."""
        end = time.monotonic() + seconds
        while (left := end - time.monotonic()) > 0 and not self._stop.wait(min(left, 1)):
            self.beat()
