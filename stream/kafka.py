"""The connection to Kafka, and the topic that producers and consumers share."""

import logging
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from typing import Any

from kafka import KafkaAdminClient, errors

from stream.errors import TracksideError, UnavailableError

log = logging.getLogger(__name__)
_DAY_MS = 86_400_000
_REFUSALS = (
    errors.AuthenticationFailedError,
    errors.SaslAuthenticationFailedError,
    errors.UnsupportedSaslMechanismError,
    errors.TopicAuthorizationFailedError,
    errors.GroupAuthorizationFailedError,
    errors.ClusterAuthorizationFailedError,
    errors.InvalidTopicError,
    errors.InvalidReplicationFactorError,
    errors.KafkaConfigurationError,
)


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
        except _REFUSALS as error:
            raise TracksideError(
                f"Kafka at {self.servers} refused: {error}. Check the TRACKSIDE_KAFKA_* settings."
            ) from error
        except errors.KafkaError as error:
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
