"""Publishes events to Kafka, and confirms every one."""

import time
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

from kafka import KafkaProducer

from stream import metrics, wire
from stream.events import Event, Post
from stream.kafka import Broker
from stream.life import Life
from stream.patience import patiently

# kafka-python has no limit of its own, so an outage would grow its buffer without end.
MAX_IN_FLIGHT = 20_000


@dataclass
class _Batch:
    events: Sequence[Event]
    futures: list[Any]


class Publisher:
    """A `Sink` on Kafka. A batch that fails is sent again whole; storage drops the repeats."""

    def __init__(self, broker: Broker, life: Life | None = None) -> None:
        self._broker = broker
        self._life = life
        self._unconfirmed: deque[_Batch] = deque()
        self._published = 0

    def __enter__(self) -> Self:
        self._producer = patiently(self._connect, self._life)
        return self

    def __exit__(self, *_: object) -> None:
        self._producer.close(timeout=0)

    def send(self, events: Sequence[Event]) -> None:
        futures = patiently(lambda: self._start(events), self._life)
        self._unconfirmed.append(_Batch(events, futures))
        while sum(len(batch.events) for batch in self._unconfirmed) > MAX_IN_FLIGHT or (
            self._unconfirmed and all(f.is_done for f in self._unconfirmed[0].futures)
        ):
            patiently(self._confirm_oldest, self._life)

    def flush(self) -> None:
        while self._unconfirmed:
            patiently(self._confirm_oldest, self._life)

    def totals(self) -> dict[str, int]:
        return {"published": self._published}

    def _connect(self) -> Any:
        with self._broker.errors():
            return KafkaProducer(
                **self._broker.options(),
                enable_idempotence=True,
                acks="all",
                compression_type="lz4",
                batch_size=256 * 1024,
                linger_ms=10,
                max_block_ms=5_000,
                delivery_timeout_ms=60_000,
            )

    def _start(self, events: Sequence[Event]) -> list[Any]:
        send, topic = self._producer.send, self._broker.topic
        with self._broker.errors():
            return [send(topic, wire.encode(event), wire.key(event)) for event in events]

    def _confirm_oldest(self) -> None:
        batch = self._unconfirmed[0]
        futures, batch.futures = batch.futures or self._start(batch.events), []
        for future in futures:
            while not future.is_done:  # at most for the delivery timeout
                time.sleep(0.002)
            if future.exception:
                with self._broker.errors():
                    raise future.exception
        self._unconfirmed.popleft()
        posts = sum(isinstance(event, Post) for event in batch.events)
        self._published += posts
        metrics.POSTS.labels("published").inc(posts)
