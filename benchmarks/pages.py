"""Times each page of the dashboard and each daily view over a large database.

    python benchmarks/pages.py HOME [--posts 5000000] [--days 500]

HOME is a scratch folder. The posts are generated on the first run, and kept there for the next.
"""

import argparse
import os
import statistics
import subprocess
import sys
import time
from contextlib import closing, contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path

import psycopg2
import requests

from db import search_index
from db.cluster import Cluster
from db.connection import Database

HERE = Path(__file__).parent
TOKEN = "only-for-this-benchmark"
PAGES = """
    / /?period=24h /?period=30d /?period=all /?topic=cleanliness /?period=all&topic=medical&lang=hi
    /desk /desk?topic=catering /desk?show=resolved /alerts /brief
    /search /search?q=train /search?q=toilet+water /search?q=word77777 /search?q=zzyzx
    /search?q=doctor+biryani /search?q=%22no+water%22 /search?q=ट्रेन /search?train=13999
    /search?q=word77777&sentiment=positive&topic=catering /search?author=user999000
    /search?urgent=1&lang=hi
"""
VIEWS = ("sentiment", "topics", "trains", "stations", "hashtags")


def trackside(home, *arguments):
    settings = {"HOME": str(home), "DASHBOARD_PORT": "0", "DASHBOARD_TOKEN": TOKEN}
    env = {k: v for k, v in os.environ.items() if not k.startswith("TRACKSIDE_")}
    env |= {f"TRACKSIDE_{name}": value for name, value in settings.items()}
    command = [sys.executable, "-m", "trackside", *map(str, arguments)]
    return subprocess.Popen(command, env=env, stdout=subprocess.PIPE, text=True)


def fill(home, cursor, posts, days):
    trackside(home, "replay", HERE.parent / "trackside/sample/railway.jsonl").communicate()
    cursor.execute(
        "CREATE TEMP TABLE seeds AS SELECT row_number() OVER () - 1 AS number, * FROM store.posts;"
        "ANALYZE seeds; DELETE FROM store.posts"
    )
    shape = {
        "seeds": cursor.rowcount,
        "start": datetime.now(UTC).replace(microsecond=0) - timedelta(days=days),
        "seconds_apart": days * 86_400 / posts,
    }
    insert = (HERE / "pages_posts.sql").read_text()
    for first in range(0, posts, 50_000):
        cursor.execute(insert, shape | {"first": first, "last": min(first + 50_000, posts) - 1})
    cursor.execute("VACUUM ANALYZE")


def index(url):
    began, days = time.monotonic(), 0
    with Database(url) as database:
        while search_index.build_next(database, wait_seconds=0):
            days += 1
    print(f"Indexed {days} days in {time.monotonic() - began:.0f} s")


@contextmanager
def serving(home):
    with trackside(home, "serve") as server:
        try:
            address = server.stdout.readline().split()[-1].rstrip("/")
            with requests.Session() as session:
                session.headers["Authorization"] = f"Bearer {TOKEN}"
                while session.get(address).status_code == 503:
                    time.sleep(0.2)
                yield lambda path: session.get(address + path).raise_for_status()
        finally:
            server.terminate()


def report(name, action, argument):
    times = []
    for _ in range(5):
        began = time.perf_counter()
        action(argument)
        times.append((time.perf_counter() - began) * 1000)
    print(f"{times[0]:6.0f} {statistics.median(times):6.0f}  {name}", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("home", type=Path)
    parser.add_argument("--posts", type=int, default=5_000_000)
    parser.add_argument("--days", type=int, default=500)
    options = parser.parse_args()
    cluster = Cluster(options.home)
    with cluster.running(), closing(psycopg2.connect(cluster.url())) as connection:
        connection.autocommit = True
        cursor = connection.cursor()
        cursor.execute("SELECT to_regclass('store.posts')")
        if cursor.fetchone()[0] is None:
            fill(options.home, cursor, options.posts, options.days)
        index(cluster.url())
        print(" first median  (ms)")
        with serving(options.home) as get:
            for page in PAGES.split():
                report(page, get, page)
        for view in VIEWS:
            month = (
                f"SELECT * FROM {view}_daily WHERE watch = 'railway' AND period > current_date - 30"
            )
            report(f"{view}_daily, 30 days", cursor.execute, month)
            report(f"{view}_daily, every row", cursor.execute, f"SELECT * FROM {view}_daily")


if __name__ == "__main__":
    main()
