"""The detector alone, on counts."""

import numpy as np

from db.alerts_bins import DAY, HOUR
from monitor.alerts.baseline import Coverage
from monitor.alerts.episodes import episodes
from monitor.alerts.sensitivity import SENSITIVITIES
from monitor.alerts.surge import surges

RHYTHM = np.tile(np.repeat([2.0, 40.0], DAY // 2), 14)
LAST_NIGHT, LAST_NOON = 13 * DAY + 6 * HOUR, 13 * DAY + 18 * HOUR


def alerts(counts, gaps=(), sensitivity="normal", first=7 * DAY):
    coverage = Coverage(counts, 0, gaps)
    alarms = surges(counts, coverage, first, SENSITIVITIES[sensitivity], np.zeros(len(counts)))
    return [episode.first for episode in episodes(alarms, HOUR)]


def busy(rates=RHYTHM):
    return np.random.default_rng(1).poisson(rates).astype(float)


def test_a_days_ordinary_count_is_a_surge_at_night():
    counts = busy()
    assert alerts(counts) == []
    counts[LAST_NIGHT : LAST_NIGHT + 6] = 40
    assert alerts(counts) == [LAST_NIGHT]


def test_a_subject_that_often_spikes_needs_a_larger_spike():
    even, spiky = busy(), busy()
    spiky[15 * HOUR :: DAY] = spiky[18 * HOUR :: DAY] = 300
    even[LAST_NOON] = 300
    assert (alerts(even), alerts(spiky)) == ([LAST_NOON], [])
    spiky[LAST_NOON] = 1500
    assert alerts(spiky) == [LAST_NOON]


def test_yesterdays_incident_does_not_hide_todays():
    counts = busy()[: 4 * DAY]
    incidents = [2 * DAY + 18 * HOUR, 3 * DAY + 20 * HOUR]
    for start in incidents:
        counts[start : start + 6] = 200
    assert alerts(counts, first=2 * DAY) == incidents


def test_gaps_and_empty_days_do_not_lower_the_baseline():
    counts = busy(np.full(14 * DAY, 40))
    counts[DAY : 13 * DAY] = 0
    assert alerts(counts) == []
    counts[:DAY] = 0
    counts[: 13 * DAY : HOUR] = 1
    assert alerts(counts, first=13 * DAY) != []
    assert alerts(counts, gaps=[(0, 13 * DAY - 1)]) == []


def test_a_new_watch_is_no_surge():
    assert alerts(busy(np.full(2 * DAY, 500)), first=0) == []


def test_a_higher_sensitivity_takes_fewer_people():
    def found(people, sensitivity):
        counts = np.zeros(10 * DAY)
        counts[9 * DAY] = people
        return any(surges(counts, Coverage(counts + 1, 0), 0, SENSITIVITIES[sensitivity]))

    assert [found(6, each) for each in ("low", "normal", "high")] == [False, False, True]
    assert [found(8, each) for each in ("low", "normal", "high")] == [False, True, True]
