import pytest

from tests.chaos import faults
from tests.chaos.run import run, schedule
from tests.chaos.stage import EARLY_COMMIT

# The run starts a broker of its own; this fixture skips where none can be had.
pytestmark = pytest.mark.usefixtures("kafka_server")


@pytest.mark.timeout(600)
def test_nothing_is_lost_through_one_of_each_fault(tmp_path):
    assert run(tmp_path, 0, 10_000, schedule(0, len(faults.ALL))) == []


def test_the_checker_notices_offsets_committed_before_the_write(tmp_path):
    problems = run(tmp_path, 0, 1_000, [faults.kill_consumers_in_a_write], EARLY_COMMIT)
    assert "posts are lost" in problems[0]
