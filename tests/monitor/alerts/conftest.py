import pytest

from tests.support.webhook import Webhook
from trackside.commands.monitor import catch_up
from trackside.settings import Settings


def pytest_configure(config):
    # Apprise's e-mail plugin imports a module that Python 3.11 and 3.12 call deprecated.
    config.addinivalue_line("filterwarnings", "ignore:'imghdr' is deprecated")


@pytest.fixture
def webhook():
    with Webhook() as server:
        yield server


@pytest.fixture
def monitor(database, webhook):
    """What `monitor --once` does, in this process. Keywords are settings."""

    def once(watch=None, **settings):
        raised = catch_up(Settings(**({"alert_urls": webhook.url} | settings)), database, watch)
        return {kind: count for kind, count in raised.items() if count}

    return once
