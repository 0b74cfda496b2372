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
# Keeps a topic's share of a few complaints from passing for its usual share.
_PRIOR_COMPLAINTS = 100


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
    by_key: defaultdict[str, Counter[str]] = defaultdict(Counter)
    by_topic: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for (dimension, key, topic), marks in people.items():
        by_key[dimension][key] += len(marks)
        by_topic[dimension][topic] += len(marks)

    for subject, marks in people.items():
        seen = len(marks)
        if weeks_with_someone_new[subject] < WEEKS or seen < sensitivity.chronic_people:
            continue
        first, last = weeks[week - WEEKS + 1][subject].first, weeks[week][subject].last
        keys, topics = by_key[subject.dimension], by_topic[subject.dimension]
        elsewhere, other_topics = topics[subject.topic] - seen, keys[subject.key] - seen
        unrelated = topics.total() - seen - elsewhere - other_topics
        # What an average train gets, or more for one that is much written about on every topic.
        expected = elsewhere * max(
            1 / max(len(keys) - 1, _LEAST_PEERS), other_topics / (unrelated + _PRIOR_COMPLAINTS)
        )
        if last - first >= _LEAST_SPAN and pdtrc(seen - 1, expected) < _CHANCE:
            yield subject, Alarm(first, last, seen, round(expected, 2))
