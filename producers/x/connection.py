"""One connection to the filtered stream, read by tweepy on a thread of its own."""

import threading
from collections import deque
from collections.abc import Callable
from contextlib import suppress

import tweepy

from producers.x import parse
from producers.x.api import Api, Session
from producers.x.faults import FaultError, Kind
from stream.errors import BadRecordError

# Past this, hanging up and searching later is safer than holding posts in memory.
_MAX_WAITING = 20_000


class Connection(tweepy.StreamingClient):  # type: ignore[misc]
    """Never reconnects: tweepy would do so with no pause, and sleep through signals.

    `allowance` says how many more posts may be read. It bounds the bill while nobody takes them.
    """

    def __init__(self, api: Api, allowance: Callable[[], int]) -> None:
        super().__init__(api.token, daemon=True)
        self.session = Session(api)
        # When the last line came, in X's time. None until X has accepted the connection.
        self.heard_at: float | None = None
        self.failure: Exception = FaultError(Kind.DROPPED, "no reason given")
        self._api = api
        self._allowance = allowance
        self._waiting: deque[parse.Response] = deque()
        self._closing = threading.Event()
        self._thread = self.filter(threaded=True, **api.fields)

    @property
    def ended(self) -> bool:
        return not self._thread.is_alive()

    def take(self) -> list[parse.Response]:
        return [self._waiting.popleft() for _ in range(len(self._waiting))]

    def close(self) -> None:
        """Hang up now; `disconnect` alone would wait for the next line."""
        self._closing.set()
        self.disconnect()
        if self.session.response is not None:
            with suppress(OSError, RuntimeError, ValueError):  # it has closed by itself
                self.session.response.raw.shutdown()
        self._thread.join(1)

    def on_connect(self) -> None:
        self.heard_at = self._api.now()
        if self._closing.is_set():
            self.disconnect()

    def on_keep_alive(self) -> None:
        self.heard_at = self._api.now()

    def on_data(self, line: bytes) -> None:
        try:
            response = parse.decode(line)
        except BadRecordError:
            raise FaultError(Kind.DROPPED, "a line was cut off") from None
        if bytes(response.data) == b"null":
            if b"TooManyConnections" in line:
                raise FaultError(Kind.CONNECTIONS, "TooManyConnections")
            if b"operational-disconnect" in line:
                raise FaultError(Kind.DROPPED, "operational-disconnect")
            return
        self._waiting.append(response)
        self.heard_at = self._api.now()
        if len(self._waiting) >= min(self._allowance(), _MAX_WAITING):
            raise FaultError(Kind.DROPPED, "too many posts are waiting to be stored")

    def on_closed(self, _: object) -> None:
        self.disconnect()

    def on_connection_error(self) -> None:
        self.failure = FaultError(Kind.DROPPED, "the connection broke or fell silent")
        self.disconnect()

    def on_exception(self, exception: Exception) -> None:
        self.failure = exception
