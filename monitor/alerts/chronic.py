"""Finds a topic that different people raise about one train, station or place, week after week."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping

from scipy.special import pdtrc

from db.alerts_bins import DAY, Alarm, Reports, Subject
from monitor.alerts.sensitivity import Sensitivity

WEEKS = 3
# From a Sunday to the Monday after next touches three weeks, and is hardly more than one.
_LEAST_SPAN = 12 * DAY
_CHANCE = 1e-3
# The trains that nobody complains about belong in the comparison, though they leave no trace.
_LEAST_PEERS = 30


def chronic(
    weeks: Mapping[int, Mapping[Subject, Reports]], week: int, sensitivity: Sensitivity
) -> Iterator[tuple[Subject, Alarm]]:
    """Judge the three weeks that end with `week`."""
    people: defaultdict[Subject, set[int]] = defaultdict(set)
    weeks_with_someone_new: Counter[Subject] = Counter()
    for each in range(week - WEEKS + 1, week + 1):
        for subject, reports in weeks.get(each, {}).items():
            weeks_with_someone_new[subject] += not people[subject].issuperset(reports.people)
            people[subject].update(reports.people)
    peers = Counter(dimension for dimension, _ in {(s.dimension, s.key) for s in people})
    everywhere: Counter[tuple[str, str]] = Counter()
    for subject, marks in people.items():
        everywhere[subject.dimension, subject.topic] += len(marks)

    for subject, marks in people.items():
        seen = len(marks)
        if weeks_with_someone_new[subject] < WEEKS or seen < sensitivity.chronic_people:
            continue
        first, last = weeks[week - WEEKS + 1][subject].first, weeks[week][subject].last
        elsewhere = everywhere[subject.dimension, subject.topic] - seen
        expected = elsewhere / max(peers[subject.dimension] - 1, _LEAST_PEERS)
        if last - first >= _LEAST_SPAN and pdtrc(seen - 1, expected) < _CHANCE:
            yield subject, Alarm(first, last, seen, round(expected, 2))
