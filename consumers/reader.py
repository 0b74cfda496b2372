"""This consumer's share of the topic, as events and the offsets that follow them."""

import logging
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from typing import Any, Self

from kafka import KafkaConsumer, OffsetAndMetadata, TopicPartition, errors

from db.writer import NO_WATCH
from stream import wire
from stream.errors import BadRecordError, UnavailableError
from stream.events import Event, Gap, Reject
from stream.kafka import Broker

log = logging.getLogger(__name__)
# Short enough for a signal to be heeded within compose's ten seconds.
_CALL_MS = 3_000

Offsets = dict[Any, Any]


@dataclass
class Fetched:
    """Commit `offsets` only once `events` are stored."""

    events: list[Event] = field(default_factory=list)
    offsets: Offsets = field(default_factory=dict)


class Reader:
    """Raises UnavailableError while the broker is away, and loses nothing by it."""

    def __init__(self, broker: Broker, watches: list[str]) -> None:
        self._broker = broker
        self._watches = watches
        self._held = Fetched()
        broker.ensure_topic()
        with broker.errors():
            self._consumer = KafkaConsumer(
                broker.topic,
                **broker.options(),
                group_id=broker.group,
                enable_auto_commit=False,
                # Starting over is left to `_rewind`, which records what was missed.
                auto_offset_reset="none",
                allow_auto_create_topics=False,
                # How long a killed consumer's partitions wait for another.
                session_timeout_ms=10_000,
                heartbeat_interval_ms=1_000,
                fetch_max_bytes=8 << 20,
                fetch_max_wait_ms=200,
                metrics_enabled=False,
            )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with suppress(errors.KafkaError):
            self._consumer.close(autocommit=False, timeout_ms=1_000)

    def fetch(self, most: int, seconds: float) -> Fetched:
        self._consumer.resume(*self._consumer.paused())
        self._poll(most, seconds)
        fetched, self._held = self._held, Fetched()
        return fetched

    def stay_in_group(self) -> None:
        """Poll without reading on. What a rebalance hands over is held for the next `fetch`."""
        self._consumer.pause(*self._consumer.assignment())
        with suppress(UnavailableError):
            self._poll(1, 0.1)

    def commit(self, offsets: Offsets) -> bool:
        """False during a rebalance. A partition's next owner may then store a batch again."""
        assigned = self._consumer.assignment()
        ours = {part: offset for part, offset in offsets.items() if part in assigned}
        with self._broker.errors():
            try:
                self._consumer.commit(ours, timeout_ms=_CALL_MS)
            except (errors.CommitFailedError, errors.RebalanceInProgressError):
                return False
        return True

    def lag(self) -> int:
        """Records not yet fetched, by what the broker last said."""
        with self._broker.errors():
            return sum(
                max(0, highwater - position)
                for part in self._consumer.assignment()
                if (highwater := self._consumer.highwater(part)) is not None
                and (position := self._consumer.position(part, 0)) is not None
            )

    def group_is_idle(self) -> bool:
        """Whether every partition, ours or another's, is stored. Call it with nothing pending."""
        consumer, topic = self._consumer, self._broker.topic
        with self._broker.errors():
            parts = [TopicPartition(topic, n) for n in consumer.partitions_for_topic(topic)]
            ends = consumer.end_offsets(parts, _CALL_MS)
            assigned = consumer.assignment()
            for part, end in ends.items():
                reached = consumer.position if part in assigned else consumer.committed
                if end > (reached(part, timeout_ms=_CALL_MS) or 0):
                    return False
        return bool(parts)

    def _poll(self, most: int, seconds: float) -> None:
        with self._broker.errors():
            try:
                polled = self._consumer.poll(seconds * 1000, most)
            except (errors.NoOffsetForPartitionError, errors.OffsetOutOfRangeError) as lost:
                self._rewind(list(lost.args[0]))
                return
        for part, records in polled.items():
            self._held.events.extend(map(_event, records))
            # The record's time goes with the offset, to date a gap should later records expire.
            last = records[-1]
            self._held.offsets[part] = OffsetAndMetadata(last.offset + 1, str(last.timestamp), -1)

    def _rewind(self, parts: list[Any]) -> None:
        """Go to the oldest record that Kafka still has, and record any that it dropped unread."""
        for part, oldest in self._consumer.beginning_offsets(parts, _CALL_MS).items():
            if oldest > 0:
                self._record_expiry(part, oldest)
            self._consumer.seek(part, oldest)

    def _record_expiry(self, part: Any, oldest: int) -> None:
        kept = self._consumer.offsets_for_times({part: 0}, _CALL_MS)[part]
        committed = self._consumer.committed(part, metadata=True, timeout_ms=_CALL_MS)
        now = datetime.now(UTC)
        end = min(now, _time(kept.timestamp)) if kept else now
        if committed and committed.metadata.isdecimal():
            start = min(end, _time(int(committed.metadata)))
        else:
            start = end - timedelta(days=self._broker.retention_days)
        reason = f"Kafka dropped records of partition {part.partition} before they were read"
        log.warning("%s. The gap is recorded.", reason)
        self._held.events.extend(
            Gap(watch=watch, source="kafka", started_at=start, ended_at=end, reason=reason)
            for watch in self._watches
        )
        self._held.offsets[part] = OffsetAndMetadata(oldest, str(int(end.timestamp() * 1000)), -1)


def _time(milliseconds: int) -> datetime:
    return datetime.fromtimestamp(milliseconds / 1000, UTC)


def _event(record: Any) -> Event:
    raw = record.value or b""
    try:
        return wire.decode(raw)
    except BadRecordError as error:
        location = f"{record.topic}/{record.partition}@{record.offset}"
        return Reject(watch=NO_WATCH, source="kafka", location=location, raw=raw, reason=str(error))
