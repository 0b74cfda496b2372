"""One connection to Jetstream, as batches of messages."""

import logging
import time
from collections.abc import Generator
from urllib.parse import urlencode

from websockets.exceptions import ConnectionClosed, InvalidStatus, InvalidURI, WebSocketException
from websockets.sync.client import ClientConnection, connect
from websockets.uri import parse_uri

from producers.bluesky.parse import COLLECTION
from stream.errors import TracksideError, UnavailableError
from stream.life import Life
from stream.wire import MAX_RECORD_BYTES

log = logging.getLogger(__name__)
_BATCH_SECONDS = 0.2
_BATCH_MESSAGES = 2_000
# The network never goes quiet for this long, but a stuck server still answers pings.
_SILENT_SECONDS = 60


def batches(url: str, cursor: int, life: Life) -> Generator[list[bytes], None, None]:
    """Ends when asked to stop. Raises UnavailableError when the connection is lost."""
    with _connect(url, cursor) as socket:
        log.info("Connected to Jetstream")
        heard_at = time.monotonic()
        while not life.stopping:
            batch: list[bytes] = []
            closed = None
            end = time.monotonic() + _BATCH_SECONDS
            try:
                while len(batch) < _BATCH_MESSAGES and (left := end - time.monotonic()) > 0:
                    batch.append(socket.recv(left, decode=False))
            except TimeoutError:
                life.beat()
            except ConnectionClosed as error:
                closed = error
            if batch:
                yield batch
                heard_at = time.monotonic()
            if closed:
                raise UnavailableError("Jetstream closed the connection.") from closed
            if time.monotonic() - heard_at > _SILENT_SECONDS:
                raise UnavailableError("Jetstream has fallen silent.")


def _connect(url: str, cursor: int) -> ClientConnection:
    try:
        address = parse_uri(url)
    except (InvalidURI, ValueError):
        raise TracksideError("TRACKSIDE_BLUESKY_URL must start with wss:// and a host.") from None
    only_posts = "collections" if address.path.startswith("/xrpc/") else "wantedCollections"
    query = {only_posts: COLLECTION, "cursor": cursor, "maxMessageSizeBytes": MAX_RECORD_BYTES}
    try:
        return connect(
            f"{url}{'&' if address.query else '?'}{urlencode(query)}",
            open_timeout=5,
            close_timeout=1,
            # Above what we ask for: refusing a message would stop us at it on every reconnect.
            max_size=16 * MAX_RECORD_BYTES,
            max_queue=_BATCH_MESSAGES,
        )
    except InvalidStatus as error:
        status = error.response.status_code
        if status in (400, 404):
            raise TracksideError(
                f"Jetstream at {address.host} answered {status}. Check TRACKSIDE_BLUESKY_URL."
            ) from None
        raise UnavailableError(f"Jetstream at {address.host} answered {status}.") from error
    except (OSError, WebSocketException) as error:
        raise UnavailableError(
            f"Jetstream at {address.host} cannot be reached ({type(error).__name__})."
        ) from error
