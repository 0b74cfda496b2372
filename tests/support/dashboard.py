"""The real dashboard on a port of its own, in this process."""

import re
from contextlib import contextmanager
from html import unescape

import requests

from classifier.entities.gazetteer import read_stations
from monitor.dashboard import markup, server
from monitor.dashboard.access import Access
from monitor.dashboard.site import Site
from stream.builtin import BUILT_IN

TOKEN = "a-token-for-these-tests"
_TEMPLATES = markup.environment(read_stations())


class Client(requests.Session):
    """Signed in, and takes paths."""

    def __init__(self, site, address):
        super().__init__()
        self.site, self.address, self.trust_env = site, address.rstrip("/"), False
        self.headers["Authorization"] = f"Bearer {TOKEN}"

    def request(self, method, url, **options):
        return super().request(method, self.address + url, **options)

    def html(self, path):
        response = self.get(path)
        assert response.status_code == 200, response.text
        return response.text

    def words(self, path):
        return words_of(self.html(path))


def words_of(html):
    """What a reader sees."""
    seen = re.sub(r"<(style|title|select)\b.*?</\1>", " ", html, flags=re.DOTALL)
    return " ".join(unescape(re.sub(r"<[^>]*>", " ", seen)).split())


@contextmanager
def running_dashboard(database):
    access = Access(TOKEN, "127.0.0.1", "https://desk.example")
    site = Site(access, _TEMPLATES, BUILT_IN, None, is_demo=False, opened=database)
    with (
        server.listen("127.0.0.1", 0) as listener,
        server.serving(site, listener),
        Client(site, server.address(listener)) as client,
    ):
        yield client
