"""Keeps surge, chronic and silence alerts equal to what the stored posts give.

Whenever posts change, each verdict that could depend on them is reached again. That is why the
order in which posts arrive makes no difference.
"""

from db.alerts_bins import WEEK, WINDOW, Alarm, Ledger, Subject, week_of, week_start
from monitor.alerts import episodes
from monitor.alerts.baseline import Coverage, dense
from monitor.alerts.chronic import WEEKS, chronic
from monitor.alerts.sensitivity import Sensitivity
from monitor.alerts.silence import silence
from monitor.alerts.surge import MEMORY, SPANS, surges

# A train's surge is not reported again as its topic's, nor a topic's as the whole watch's.
_NARROWEST_FIRST = (("train", "station", "place"), ("topic",), ("watch",))


def judge_surges(ledger: Ledger, first: int, last: int, sensitivity: Sensitivity) -> None:
    """The counts of the bins from `first` to `last` have changed."""
    # Alarms are dropped up to `end`, since the posts after the last one left may have been erased.
    first, end = first - WINDOW, last + WINDOW + MEMORY
    if first > ledger.now:
        return
    last = max(first, ledger.judgeable_until(end))
    origin = first - MEMORY
    posts = dense(ledger.all_posts(origin, last), origin, last)
    coverage = Coverage(posts, origin, ledger.gaps(origin, last))
    touched: set[Subject] = set()
    for dimensions in _NARROWEST_FIRST:
        is_broad = dimensions != _NARROWEST_FIRST[0]
        explained = ledger.explained(dimensions[0], first - max(SPANS), last) if is_broad else {}
        found: list[tuple[Subject, Alarm]] = []
        busy = ledger.busy_subjects(dimensions, origin, first, last, sensitivity.surge_people)
        for subject, series in busy.items():
            known = dense(explained.get(subject, ([], [])), origin, last) if is_broad else None
            alarms = surges(dense(series, origin, last), coverage, first, sensitivity, known)
            found += ((subject, alarm) for alarm in alarms)
        touched |= ledger.replace_alarms("surge", dimensions, first, end, found)
    _settle(ledger, "surge", touched)


def judge_silences(ledger: Ledger, first: int, last: int, sensitivity: Sensitivity) -> None:
    # A stretch is filed under its last bin, which may be the one before the first changed post.
    first, last = first - 1, min(last + MEMORY, ledger.now)
    found: list[tuple[Subject, Alarm]] = []
    for source, stretches in ledger.empty_stretches(first, last).items():
        posts = ledger.posts_of(source, stretches[0][0] - MEMORY, last)
        alarms = (silence(posts, *stretch, sensitivity) for stretch in stretches)
        found += ((Subject("source", source), alarm) for alarm in alarms if alarm)
    _settle(ledger, "silence", ledger.replace_alarms("silence", ["source"], first, last, found))


def judge_chronic(ledger: Ledger, first: int, last: int, sensitivity: Sensitivity) -> None:
    judged = range(week_of(first), min(week_of(last) + WEEKS, week_of(ledger.now) + 1))
    first, last = week_start(judged.start), min(week_start(judged.stop) - 1, ledger.now)
    weeks = ledger.weekly_reports(first - (WEEKS - 1) * WEEK, last)
    found = [each for week in judged for each in chronic(weeks, week, sensitivity)]
    touched = ledger.replace_alarms("chronic", _NARROWEST_FIRST[0], first, last, found)
    _settle(ledger, "chronic", touched)


def _settle(ledger: Ledger, kind: str, subjects: set[Subject]) -> None:
    calm = episodes.CALM[kind]
    raised = ledger.raised(kind, subjects)
    alarms = ledger.alarms(kind, subjects)
    for subject in sorted(subjects):
        found = episodes.episodes(alarms[subject], calm)
        for episode, alert in episodes.paired(found, raised[subject], calm):
            if episode and (alert is None or alert.episode != episode):
                is_open = episode.last + calm >= ledger.now
                ledger.save(kind, subject, episode, alert, is_open=is_open)
            elif alert and not episode:
                ledger.withdraw(alert)
