"""Trackside and its peers, side by side on the same broker, database and posts.

Each run is timed from the start of its processes to its last commit, and its contents are checked.
"""

import csv
import subprocess
import time
from dataclasses import replace
from pathlib import Path

from benchmarks.corpus import Corpus
from benchmarks.rig import (
    arguments,
    checksum,
    publish,
    running_rig,
    stored_checksum,
    wait_for_commits,
)
from classifier.loading import load
from consumers.pipeline import Pipeline
from db.connection import Database
from db.schema import prepare, record_watches
from stream.builtin import BUILT_IN
from tests.support.command import Process
from tests.support.helpers import query
from tests.support.recount import recount, rollups

PEER = Path(__file__).parent / "peers" / "run.py"
PEER_TABLE = """CREATE TABLE posts (
    watch text COLLATE "C", source text COLLATE "C", post_id text COLLATE "C",
    posted_at timestamptz, author text, text text, sentiment text,
    PRIMARY KEY (watch, source, post_id)
); CREATE INDEX ON posts (watch, posted_at)"""


class Race:
    """Each method does the whole job once, and returns how many seconds it took."""

    def __init__(self, rig, posts, peer_python):
        self._rig, self._posts, self._peer = rig, posts, [peer_python, PEER]
        self._batches = [posts[at : at + 8_192] for at in range(0, len(posts), 8_192)]
        self._expected = checksum(posts)
        self._broker = rig.new_topic()
        publish(self._broker, self._batches)
        self._archive = rig.folder / "posts.csv"
        with self._archive.open("w", newline="") as file:
            rows = ((p.post_id, p.posted_at.isoformat(), p.author, p.text) for p in posts)
            csv.writer(file).writerows([("tweet_id", "created_at", "author", "text"), *rows])

    def ceiling(self):
        """Batches that are labelled already, from one writer into our real schema."""
        watch = BUILT_IN["railway"]
        with self._rig.new_database() as url, Database(url) as database:
            prepare(database, None)
            record_watches(database, [watch])
            pipeline = Pipeline(database, {watch: load("fast", watch.topics)})
            batches = [pipeline.label(batch) for batch in self._batches]
            assert all(batch.rows for batch in batches)
            started = time.perf_counter()
            for batch in batches:
                pipeline.store(batch)
            return self._finish(started, url)

    def consume(self, processes):
        broker = replace(self._broker, group=f"ours{processes}")
        with self._rig.new_database() as url:
            seconds = self._drain(broker, url, processes, lambda _: self._rig.consumer(broker, url))
            assert rollups(url) == recount(url)
            return seconds

    def quix(self, classifier, processes):
        broker = replace(self._broker, group=f"{classifier}{processes}")
        with self._rig.new_database() as url:
            query(url, PEER_TABLE)
            command = [*self._peer, classifier, broker.servers, broker.topic, broker.group, url]
            folder = self._rig.folder
            return self._drain(
                broker, url, processes, lambda n: Process(command, folder / f"{n}.log", cwd=folder)
            )

    def replay(self):
        with self._rig.new_database() as url:
            started = time.perf_counter()
            settings = {"kafka": None, "database_url": url, "timeout": None}
            self._rig.trackside.run("replay", self._archive, "--model", "fast", **settings)
            return self._finish(started, url)

    def vader_alone(self):
        """Scoring only: the texts are in memory, and nothing is stored."""
        return float(subprocess.check_output([*self._peer, "vader-alone", self._archive]))

    def _drain(self, broker, url, processes, spawn):
        started = time.perf_counter()
        running = [spawn(number) for number in range(processes)]
        try:
            wait_for_commits(broker, len(self._posts), running)
            return self._finish(started, url)
        finally:
            for process in running:
                process.kill()
                process.wait()

    def _finish(self, started, url):
        seconds = time.perf_counter() - started
        assert stored_checksum(url) == self._expected
        return seconds


def main():
    parser = arguments(__doc__)
    parser.add_argument("peer_python", help="of an environment with peers/requirements.txt")
    parser.add_argument("--posts", type=int, default=1_000_000)
    options = parser.parse_args()
    posts = list(Corpus(options.texts).posts(0, options.posts))
    length = sum(len(post.text) for post in posts) / len(posts)
    print(f"{len(posts):,} posts of {length:.0f} characters on average; posts a second:")

    def rate(name, seconds):
        print(f"{len(posts) / seconds:9,.0f}  {name}", flush=True)
        return len(posts) / seconds

    with running_rig() as rig:
        race = Race(rig, posts, Path(options.peer_python).absolute())
        ceiling = rate("PostgreSQL's ceiling on our schema", race.ceiling())
        ours = {n: rate(f"trackside consume × {n}", race.consume(n)) for n in (1, 2)}
        peer = {n: rate(f"Quix, naive Bayes × {n}", race.quix("naive-bayes", n)) for n in (1, 2)}
        peer[2] = max(peer[2], rate("Quix, VADER × 2", race.quix("vader", 2)))
        replay = rate("trackside replay, no Kafka", race.replay())
        vader = rate("VADER alone", race.vader_alone())
    best = max(ours.values())
    print(f"Kafka to PostgreSQL, one process each: {ours[1] / peer[1]:.2f} × the peer")
    print(f"Kafka to PostgreSQL, best of each: {best / max(peer.values()):.2f} × the peer")
    print(f"Replay: {replay / vader:.2f} × VADER alone")
    print(f"Share of the ceiling: consume {best / ceiling:.0%}, replay {replay / ceiling:.0%}")


if __name__ == "__main__":
    main()
