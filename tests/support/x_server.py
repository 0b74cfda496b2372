"""A stand-in for X's API v2 on loopback: rules, the filtered stream and recent search."""

import json
import queue
import re
import select
import threading
import time
from collections import deque
from contextlib import suppress
from datetime import UTC, datetime
from email.utils import formatdate
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from urllib.parse import parse_qsl, urlsplit

from producers.x.text import id_time

TOKEN = "AAAA-stand-in-bearer-token"
STREAM, SEARCH = "/2/tweets/search/stream", "/2/tweets/search/recent"
RULES = f"{STREAM}/rules"
TOO_MANY_CONNECTIONS = {"title": "ConnectionException", "connection_issue": "TooManyConnections"}
WEEK = 7 * 86_400
_USERS = {"users": [{"id": "7", "username": "asha"}]}


class XServer(ThreadingHTTPServer):
    """`refusals[path]` holds the (status, body, headers) to give before the normal answers."""

    def __init__(self, clock=time.time):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.clock = clock
        self.rules, self.posts, self.requests, self.streams = [], [], [], []
        self.refusals = {path: deque() for path in (STREAM, SEARCH, RULES)}
        self.most_streams = 0
        self.search_delay = 0
        self._numbers = count(1)

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.send(None)
        self.shutdown()
        self.server_close()

    def handle_error(self, *_):
        """Tests kill clients in the middle of a request."""

    def post(self, text, age=0, includes=None, streamed=True, **fields):
        """Publish a post, and return its id."""
        at = self.clock() - age
        post_id = str(int((at - id_time(0)) * 1000) << 22 | next(self._numbers))
        created_at = datetime.fromtimestamp(at, UTC).strftime("%Y-%m-%dT%H:%M:%S.000Z")
        post = {"id": post_id, "text": text, "author_id": "7", "created_at": created_at, **fields}
        post["edit_history_tweet_ids"] = [*fields.get("edit_history_tweet_ids", ()), post_id]
        self.posts.append(post)
        # Only a matching rule's id is sure to be there.
        rules = [{"id": rule["id"]} for rule in self.rules if _matches(rule["value"], post)]
        if rules and streamed:
            line = {"data": post, "includes": _USERS | (includes or {}), "matching_rules": rules}
            self.send(json.dumps(line).encode() + b"\r\n")
        return post_id

    def send(self, data):
        """Write to the open stream. None closes it."""
        for lines in list(self.streams):
            lines.put(data)

    def add_rule(self, value, tag=None):
        rule = {"id": str(next(self._numbers)), "value": value} | ({"tag": tag} if tag else {})
        self.rules.append(rule)
        return rule

    def times(self, path):
        return [at for at, asked, _ in self.requests if asked == path]

    def searches(self):
        return [query for _, path, query in self.requests if path == SEARCH]

    def list_rules(self, query):
        return 200, _page(self.rules, query.get("pagination_token"), 1_000)

    def change_rules(self, body):
        doomed = body.get("delete", {}).get("ids", ())
        self.rules = [rule for rule in self.rules if rule["id"] not in doomed]
        reply = {"meta": {"summary": {}}}
        for rule in body.get("add", ()):
            if any(rule["value"] == known["value"] for known in self.rules):
                reply.setdefault("errors", []).append({"title": "DuplicateRule", **rule})
            else:
                reply.setdefault("data", []).append(self.add_rule(**rule))
        return 201 if "add" in body else 200, reply

    def search(self, query):
        now, since_id = self.clock(), int(query.get("since_id", 0))
        start = query.get("start_time")
        start = datetime.fromisoformat(start).timestamp() if start else now - WEEK
        valid = {
            "since_id": not since_id or id_time(since_id) > now - WEEK,
            "start_time": now - WEEK <= start <= now - 10,
            "max_results": 10 <= int(query["max_results"]) <= 100,
            "query": len(query["query"]) <= 512,
        }
        if bad := [name for name, is_valid in valid.items() if not is_valid]:
            return 400, {"title": "Invalid Request", "errors": [{"parameters": {bad[0]: []}}]}
        before = int(query.get("next_token", 2**63))
        found = [
            post
            for post in sorted(self.posts, key=lambda post: -int(post["id"]))
            if since_id < int(post["id"]) < before
            and start <= id_time(int(post["id"])) <= now - self.search_delay
            and _matches(query["query"], post)
        ]
        if not (page := found[: int(query["max_results"])]):
            return 200, {"meta": {"result_count": 0}}
        meta = {"newest_id": page[0]["id"], "result_count": len(page)}
        if len(found) > len(page):
            meta["next_token"] = page[-1]["id"]
        return 200, {"data": page, "includes": _USERS, "meta": meta}


def _page(items, token, size):
    start = int(token or 0)
    meta = {"next_token": str(start + size)} if len(items) > start + size else {}
    return {"meta": meta} | ({"data": items[start : start + size]} if items else {})


def _matches(query, post):
    if "-is:retweet" in query and post["text"].startswith("RT @"):
        return False
    text = post.get("note_tweet", post)["text"].lower()
    terms = re.findall(r'[#@][^\s)]+|(?<=")[^"]+(?="[ )])', query.lower())
    return any(term in text for term in terms)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *_):
        pass

    def date_time_string(self, *_):
        return formatdate(self.server.clock(), usegmt=True)

    def do_GET(self):
        server, address = self.server, urlsplit(self.path)
        path, query = address.path, dict(parse_qsl(address.query))
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        server.requests.append((server.clock(), path, query))
        if self.headers["Authorization"] != f"Bearer {TOKEN}":
            self._reply(401, {"title": "Unauthorized"})
        elif server.refusals[path]:
            self._reply(*server.refusals[path].popleft())
        elif path == SEARCH:
            self._reply(*server.search(query))
        elif path == RULES:
            self._reply(
                *server.change_rules(json.loads(body)) if body else server.list_rules(query)
            )
        elif not server.rules:
            self._reply(409, {"title": "RuleConfigurationIssue"})
        else:
            self._stream()

    do_POST = do_GET  # noqa: N815

    def _reply(self, status, body, headers=None):
        data = json.dumps(body).encode()
        self.send_response(status)
        for name, value in {"Content-Length": len(data), **(headers or {})}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(data)

    def _stream(self):
        server, lines = self.server, queue.Queue()
        server.streams.append(lines)
        server.most_streams = max(server.most_streams, len(server.streams))
        self.close_connection = True
        try:
            self.send_response(200)
            self.send_header("Transfer-Encoding", "chunked")
            self.end_headers()
            kept_alive = server.clock()
            while not select.select([self.connection], [], [], 0)[0]:  # until the client hangs up
                if server.clock() - kept_alive >= 20:
                    kept_alive = server.clock()
                    lines.put(b"\r\n")
                with suppress(queue.Empty):
                    if (data := lines.get(timeout=0.01)) is None:
                        break
                    self.wfile.write(b"%x\r\n%s\r\n" % (len(data), data))
        finally:
            server.streams.remove(lines)
        self.wfile.write(b"0\r\n\r\n")
