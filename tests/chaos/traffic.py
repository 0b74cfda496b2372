"""What is sent during a run, and a record of it for the checker."""

import json
from contextlib import closing
from datetime import UTC, datetime

from kafka import KafkaProducer

from benchmarks.corpus import Corpus
from stream import wire
from stream.events import Post


class Traffic:
    def __init__(self, stage, seed):
        self._stage = stage
        self._corpus = Corpus(seed=seed)
        self._archived = 0
        self.texts = {}
        self.bad_records = []
        self.emergencies = []

    def queue_archive(self, count):
        """The stage's producer replays it."""
        archive = self._stage.folder / f"posts-{self._archived}.jsonl"
        with archive.open("w") as lines:
            for post in self._corpus.posts(self._archived, self._archived + count):
                self.texts[post.post_id] = post.text
                row = {"tweet_id": post.post_id, "text": post.text, "author": post.author}
                print(json.dumps(row | {"created_at": post.posted_at.isoformat()}), file=lines)
        self._archived += count
        with self._stage.lock:
            self._stage.archives.append(archive)

    def publish_emergency(self):
        train = 20_000 + len(self.emergencies)
        post = Post(
            watch="railway",
            source="live",
            post_id=f"live{train}",
            author=f"caller{train}",
            posted_at=datetime.now(UTC),
            text=f"Medical emergency in train {train}, a passenger is unconscious, need a doctor",
        )
        self._publish(wire.encode(post), wire.key(post))
        self.texts[post.post_id] = post.text
        self.emergencies.append(post.post_id)

    def publish_bad(self, value):
        sent = self._publish(value, None)
        self.bad_records.append((f"{sent.topic}/{sent.partition}@{sent.offset}", value))

    def _publish(self, value, key):
        broker = self._stage.broker
        with closing(
            KafkaProducer(**broker.options() | {"bootstrap_timeout_ms": 60_000})
        ) as client:
            return client.send(broker.topic, value, key).get(120)
