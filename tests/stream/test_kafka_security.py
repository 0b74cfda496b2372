"""The TLS and SASL settings, against the broker's own listeners."""

import uuid

import pytest

from tests.support.kafka import PASSWORD, USERNAME


@pytest.fixture
def replay(trackside):
    (trackside.folder / "posts.csv").write_text("id,text\n1,On time today\n")
    trackside.settings["kafka_topic"] = f"secure-{uuid.uuid4().hex}"
    return "replay", "posts.csv"


@pytest.fixture
def sasl(kafka_server):
    return {
        "kafka": kafka_server.sasl_servers,
        "kafka_security_protocol": "SASL_PLAINTEXT",
        "kafka_username": USERNAME,
    }


@pytest.fixture
def tls(kafka_server):
    return {"kafka": kafka_server.tls_servers, "kafka_security_protocol": "SSL"}


def test_publishes_with_a_sasl_password(trackside, replay, sasl):
    assert "published" in trackside.run(*replay, **sasl, kafka_password=PASSWORD).stdout


def test_publishes_over_tls(trackside, replay, tls, kafka_server):
    assert "published" in trackside.run(*replay, **tls, kafka_ca_file=kafka_server.ca_file).stdout


def test_a_wrong_password_is_a_refusal_and_not_an_outage(trackside, replay, sasl):
    line = trackside.fails(*replay, **sasl, kafka_password="not-the-password")
    assert "refused" in line
    assert "not-the-password" not in line


def test_a_certificate_that_is_not_trusted_is_named(trackside, replay, tls):
    assert "certificate" in trackside.fails(*replay, **tls)
