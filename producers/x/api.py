"""tweepy's clients, given an address, timeouts and errors that can be told apart."""

import re
import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import suppress
from email.utils import parsedate_to_datetime
from typing import Any, TypeVar

import msgspec
import requests
import tweepy

from producers.outlet import Clock
from producers.x.faults import FaultError, Kind, explain
from stream import json
from stream.errors import BadRecordError, TracksideError
from stream.life import Life
from stream.patience import StoppedError

T = TypeVar("T")
_TWEEPY_HOST = "https://api.twitter.com"
# To connect, and between bytes: a quiet stream sends a line every 20 s.
_TIMEOUTS = (10, 30)
_TWEET_FIELDS = "author_id,created_at,edit_history_tweet_ids,note_tweet,referenced_tweets"


class Api:
    def __init__(self, token: str, url: str, reposts: bool, life: Life, clock: Clock) -> None:
        self.token = token.strip()
        # requests would quote a malformed header, token and all, in its error.
        if not re.fullmatch(r"[!-~]+", self.token):
            raise TracksideError(
                "TRACKSIDE_X_BEARER_TOKEN has spaces or odd characters. Set it to the token alone."
            )
        if not re.match(r"https?://[^/\s]", url):
            raise TracksideError("TRACKSIDE_X_URL must start with https:// and a host.")
        self.url = url.rstrip("/")
        self.reposts = reposts
        # Included posts are billed too, and only a repost needs one, for its whole text.
        originals = ",referenced_tweets.id,referenced_tweets.id.author_id" if reposts else ""
        self.fields = {"tweet_fields": _TWEET_FIELDS, "expansions": f"author_id{originals}"}
        self._life = life
        self._clock = clock
        self._skew = 0.0
        self.search = tweepy.Client(self.token, return_type=requests.Response)
        self.rules = tweepy.StreamingClient(self.token, return_type=requests.Response)
        self.search.session = self.rules.session = Session(self)

    def now(self) -> float:
        """X's time. Searching by a clock that runs ahead of it would skip posts."""
        return self._clock() + self._skew

    def check(self, response: requests.Response) -> None:
        with suppress(KeyError, ValueError):
            self._skew = parsedate_to_datetime(response.headers["Date"]).timestamp() - self._clock()
        if not 200 <= response.status_code < 300:
            raise explain(response, self.now())

    def call(self, request: Callable[[], requests.Response], kind: type[T]) -> T:
        """The reply, as `kind`. A signal ends the wait for it at once."""
        reply: Future[bytes] = Future()

        def fetch() -> None:
            try:
                reply.set_result(request().content)
            except Exception as error:
                reply.set_exception(error)

        threading.Thread(target=fetch, daemon=True).start()
        while not wait([reply], 0.1).done:
            if self._life.stopping:
                raise StoppedError
        self._life.beat()
        try:
            return json.decode(msgspec.json.Decoder(kind), reply.result())
        except BadRecordError as error:
            raise FaultError(Kind.HTTP, f"its reply cannot be read: {error}") from None


class Session(requests.Session):
    """Raises for every refusal, before tweepy can retry it in its own way."""

    def __init__(self, api: Api) -> None:
        super().__init__()
        self._api = api
        self.response: requests.Response | None = None

    def request(self, method: str, url: str, **options: Any) -> requests.Response:  # type: ignore[override]
        url = self._api.url + url.removeprefix(_TWEEPY_HOST)
        options |= {"timeout": _TIMEOUTS, "allow_redirects": False}
        try:
            self.response = super().request(method, url, **options)
            self._api.check(self.response)
        except requests.RequestException as error:
            raise FaultError(Kind.NETWORK, type(error).__name__) from None
        return self.response
