"""The connection to Kafka, and the topic that producers and consumers share."""

import logging
from collections import deque
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from typing import Any

from kafka import KafkaAdminClient, KafkaConsumer, TopicPartition, errors

from stream.errors import TracksideError, UnavailableError

log = logging.getLogger(__name__)
_DAY_MS = 86_400_000
_CALL_MS = 10_000
_REFUSALS = (
    errors.SaslAuthenticationFailedError,
    errors.UnsupportedSaslMechanismError,
    errors.TopicAuthorizationFailedError,
    errors.GroupAuthorizationFailedError,
    errors.ClusterAuthorizationFailedError,
    errors.InvalidTopicError,
    errors.InvalidReplicationFactorError,
    errors.KafkaConfigurationError,
)


def _is_refusal(cause: object) -> bool:
    return isinstance(cause, _REFUSALS) or "CERTIFICATE_VERIFY_FAILED" in str(cause)


class _BootstrapLog(logging.Filter):
    """kafka-python turns a wrong password into a timeout, and gives the cause only to its log."""

    def __init__(self) -> None:
        super().__init__()
        self._failures: deque[object] = deque(maxlen=20)

    def filter(self, record: logging.LogRecord) -> bool:
        if str(record.msg).startswith("Bootstrap connection to") and isinstance(record.args, tuple):
            self._failures.append(record.args[1])
        return True

    def take_failures(self) -> list[object]:
        failures, self._failures = self._failures, deque(maxlen=20)
        return list(failures)


_bootstrap = _BootstrapLog()
logging.getLogger("kafka.net.manager").addFilter(_bootstrap)


@dataclass(frozen=True)
class Broker:
    servers: str
    topic: str
    group: str
    partitions: int
    retention_days: int
    # kafka-python's own keywords for TLS and SASL.
    security: dict[str, str] = field(default_factory=dict, repr=False)

    def options(self) -> dict[str, Any]:
        """What every kafka-python client of ours is built with."""
        return {
            "bootstrap_servers": [server.strip() for server in self.servers.split(",")],
            "client_id": "trackside",
            "bootstrap_timeout_ms": 5_000,
            "reconnect_backoff_max_ms": 2_000,
            **self.security,
        }

    @contextmanager
    def errors(self) -> Iterator[None]:
        """Turn kafka-python's exceptions into a refusal to act on, or an outage to wait out."""
        try:
            yield
        except errors.KafkaError as error:
            causes = [error, *_bootstrap.take_failures()]
            if cause := next(filter(_is_refusal, causes), None):
                raise TracksideError(
                    f"Kafka at {self.servers} refused: {cause}. Check the TRACKSIDE_KAFKA settings."
                ) from error
            # The client often drops a refusal that comes together with the end of the connection.
            if "sasl_mechanism" in self.security and "socket disconnected" in str(causes):
                raise UnavailableError(
                    f"Kafka at {self.servers} closed the connection, as it does when it has refused"
                    " the user name or password. Check the TRACKSIDE_KAFKA settings."
                ) from error
            raise UnavailableError(
                f"Kafka at {self.servers} does not answer ({type(error).__name__})."
            ) from error

    def ensure_topic(self) -> None:
        """Create the topic unless it is there; an existing one is left as it is."""
        with self.errors(), closing(KafkaAdminClient(**self.options())) as admin:
            if self.topic in admin.list_topics():
                return
            topic = {
                "num_partitions": self.partitions,
                "replication_factor": -1,  # the broker's default
                "configs": {"retention.ms": str(self.retention_days * _DAY_MS)},
            }
            try:
                admin.create_topics({self.topic: topic}, wait_for_metadata=True)
            except errors.TopicAlreadyExistsError:
                return
            log.info("Created the topic %s with %d partitions", self.topic, self.partitions)

    def backlog(self) -> int:
        """How many of the topic's records the group has yet to store."""
        options = {**self.options(), "group_id": self.group, "enable_auto_commit": False}
        with self.errors(), KafkaConsumer(**options, allow_auto_create_topics=False) as consumer:
            parts = [
                TopicPartition(self.topic, n) for n in consumer.partitions_for_topic(self.topic)
            ]
            oldest = consumer.beginning_offsets(parts, _CALL_MS)
            return sum(
                end - max(oldest[part], consumer.committed(part, timeout_ms=_CALL_MS) or 0)
                for part, end in consumer.end_offsets(parts, _CALL_MS).items()
            )
