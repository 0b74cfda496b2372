"""A stand-in for Bluesky's Jetstream on loopback, which speaks both versions."""

import json
import threading
import time
from collections import deque
from contextlib import suppress
from datetime import UTC, datetime
from itertools import count
from urllib.parse import parse_qsl, urlsplit

from websockets.exceptions import ConnectionClosed
from websockets.sync.server import serve

V2_PATH = "/xrpc/network.bsky.jetstream.subscribeEvents"
ASHA = "did:plc:asha"
_KEPT_SECONDS = 36 * 3_600


class JetstreamServer:
    """`refusals` holds the HTTP statuses to give before accepting a connection."""

    def __init__(self, clock=time.time):
        self.clock = clock
        self.messages, self.queries, self.connections = [], [], []
        self.refusals = deque()
        self._keys = count(1)
        self._server = serve(self._serve, "127.0.0.1", 0, process_request=self._refuse)
        self.host = f"ws://127.0.0.1:{self._server.socket.getsockname()[1]}"
        self.url = f"{self.host}/subscribe"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, daemon=True).start()
        return self

    def __exit__(self, *_):
        self.hang_up()
        self._server.shutdown()

    def hang_up(self):
        for connection in list(self.connections):
            connection.close()

    def post(self, text, did=ASHA, rkey=None, **fields):
        """Create a post or, given its `rkey`, edit it. Returns that key."""
        operation, rkey = "update" if rkey else "create", rkey or f"3k{next(self._keys)}"
        record = {"text": text, "createdAt": _iso(self.clock() - 1), **fields}
        self._commit(did, operation=operation, rkey=rkey, record=record)
        return rkey

    def delete(self, rkey, did=ASHA):
        self._commit(did, operation="delete", rkey=rkey)

    def account(self, status, did=ASHA):
        self._add(did, "account", {"active": False, "did": did, "status": status})

    def _commit(self, did, **commit):
        self._add(did, "commit", {"collection": "app.bsky.feed.post", "rev": "3k", **commit})

    def _add(self, did, kind, body):
        time_us = int(self.clock() * 1e6)
        self.messages.append({"did": did, "time_us": time_us, "kind": kind, kind: body})

    def _refuse(self, connection, _):
        return connection.respond(self.refusals.popleft(), "No.") if self.refusals else None

    def _serve(self, connection):
        address = urlsplit(connection.request.path)
        query = dict(parse_qsl(address.query))
        self.queries.append(query)
        start = max(int(query["cursor"]), (self.clock() - _KEPT_SECONDS) * 1e6)
        self.connections.append(connection)
        sent = 0
        with suppress(ConnectionClosed):
            while True:
                new = self.messages[sent:]
                sent += len(new)
                for message in new:
                    if message["time_us"] >= start:
                        is_v2 = address.path == V2_PATH
                        connection.send(json.dumps(as_v2(message) if is_v2 else message))
                with suppress(TimeoutError):
                    connection.recv(0.01)
        self.connections.remove(connection)


def as_v2(message):
    kind = message["kind"]
    payload = {
        "$type": f"network.bsky.jetstream.subscribeEvents#{kind}",
        "seq": 1,
        "did": message["did"],
        "time": _iso(message["time_us"] / 1e6),
    }
    body = message[kind] if kind == "commit" else {kind: message[kind]}
    return {"$type": "message", "payload": payload | body}


def _iso(seconds):
    return datetime.fromtimestamp(seconds, UTC).isoformat().replace("+00:00", "Z")
