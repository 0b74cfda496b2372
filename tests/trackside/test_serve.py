import re

import requests

from tests.support.helpers import query, wait_until
from tests.support.posts import post, store


def started(trackside, database_url):
    server = trackside.spawn("serve", database_url=database_url, dashboard_port=0)
    server.wait_for("prints the token")
    return server, re.search(r"is at (http://127\.0\.0\.1:\d+/)", server.log)[1]


def test_it_serves_indexes_reports_its_health_and_stops_cleanly(trackside, database, database_url):
    store(database, post(1))
    server, address = started(trackside, database_url)
    token = trackside.run("serve", "--token").stdout.strip()
    wait_until(lambda: query(database_url, "SELECT 1 FROM store.search_index"))
    found = requests.get(f"{address}search?q=fan", headers={"Authorization": f"Bearer {token}"})
    assert "<mark>fan</mark>" in found.text
    metrics = requests.get(re.search(r"metrics at (\S+)", server.log)[1]).text
    assert 'trackside_page_seconds_count{status="200"} 1' in metrics
    trackside.run("health")
    port = re.search(r":(\d+)/", address)[1]
    assert "TRACKSIDE_DASHBOARD_PORT" in trackside.fails("serve", dashboard_port=port)
    assert server.stop() == 0
    assert token not in server.log and "fan" not in server.log


def test_it_says_so_while_the_database_is_down(trackside, closed_port):
    server, address = started(trackside, f"postgresql://nobody@127.0.0.1:{closed_port}/none")
    token = (trackside.home / "dashboard.token").read_text().strip()
    page = requests.get(address, headers={"Authorization": f"Bearer {token}"})
    assert (page.status_code, "Waiting for the database" in page.text) == (503, True)
    assert server.stop() == 0


def test_a_token_short_enough_to_guess_is_refused(trackside):
    assert "at least 16 characters" in trackside.fails("serve", dashboard_token="secret")
