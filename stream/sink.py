"""Where a producer puts its events: Kafka or, with no broker, the label-and-store step."""

from collections.abc import Sequence
from typing import Protocol

from stream.events import Event


class Sink(Protocol):
    def send(self, events: Sequence[Event]) -> None:
        """Take a batch. Blocks while too much is in flight; delivery may finish later."""

    def flush(self) -> None:
        """Return once all that was sent is confirmed. Only then may a position be saved.

        In a daemon, both methods wait out an outage, and raise StoppedError on a signal.
        Elsewhere they raise UnavailableError.
        """

    def totals(self) -> dict[str, int]:
        """Confirmed posts so far: `published`, or `stored`, `duplicate` and any `erased`."""
