import pytest

from tests.support.dashboard import running_dashboard


@pytest.fixture
def dashboard(database):
    with running_dashboard(database) as client:
        yield client
