"""Finds the moments at which more people complain than a subject's own past accounts for."""

from collections.abc import Iterator

import numpy as np
from scipy.special import gammainc

from db.alerts_bins import DAY, HOUR, WINDOW, Alarm
from monitor.alerts.baseline import HISTORY, Counts, Coverage, usual_day
from monitor.alerts.sensitivity import Sensitivity

# One fit serves a shift, and leaves out the hours before it: a slow rise must not become usual.
_SHIFT = 3 * HOUR
_RECENT = 2 * HOUR
# How far back a verdict can depend on the counts.
MEMORY = HISTORY + DAY
# A surge may be a burst of five minutes or a swell of an hour.
SPANS = (1, 3, WINDOW, 2 * WINDOW)
_DAILY_RHYTHM = 18 * HOUR
# However even the past was, chance must not explain the count: a Poisson tail, for posts that
# come in clumps of this size.
_CHANCE, _CLUMP = 1e-5, 2
# One earlier incident must not set the bar for the next.
_WORST_HOURS = 3
# Four weeks measure a tail only roughly, so its width is drawn halfway to a common one.
_COMMON_SPREAD = 0.6


def surges(
    counts: Counts,
    coverage: Coverage,
    first: int,
    sensitivity: Sensitivity,
    explained: Counts | None = None,
) -> Iterator[Alarm]:
    """Judge each bin from `first` on, by earlier bins alone. The arrays start at the same bin.

    A topic or a whole watch passes `explained`: the people whom narrower surges account for.
    """
    found = suspects(counts, coverage, first, sensitivity, explained)
    return (alarm for alarm, reach in found if reach > sensitivity.reach)


def suspects(
    counts: Counts,
    coverage: Coverage,
    first: int,
    sensitivity: Sensitivity,
    explained: Counts | None,
) -> Iterator[tuple[Alarm, float]]:
    """Counts that outdo the subject's worst hours, each with how far it reaches beyond them."""
    origin = coverage.origin
    is_broad = explained is not None
    unexplained = counts if explained is None else counts - explained
    people = _sums(unexplained, WINDOW)
    least = sensitivity.sure_people if is_broad else sensitivity.surge_people
    crowded = np.flatnonzero((people >= least) & (unexplained > 0))
    crowded = crowded[crowded >= first - origin]
    shifts = (crowded + origin) // _SHIFT
    for shift in np.unique(shifts):
        at = crowded[shifts == shift]
        past = coverage.history(max(shift * _SHIFT - _RECENT - origin, 0))
        if is_broad and len(past) < _SHIFT:
            continue
        day = usual_day(past + origin, counts[past])
        usual = np.resize(np.roll(day, -origin), at[-1] + 1)
        seen, expected = people[at], _sums(usual, WINDOW)[at]
        is_sure = seen >= sensitivity.sure_people * np.maximum(expected, 1)
        reach = np.zeros(len(at))
        if len(past) >= _DAILY_RHYTHM:
            is_sure &= expected <= 1
            is_rare = gammainc(seen / _CLUMP, expected / _CLUMP) < _CHANCE
            if is_rare.any():
                high, spread = _tail(_scores(counts, usual)[past], sensitivity.tail)
                beyond = _scores(unexplained, usual)[at] - high
                reach = is_rare * beyond / spread
        reach[is_sure] = np.inf
        for last, far in zip(at[reach > 0], reach[reach > 0], strict=True):
            yield _alarm(counts, usual, int(last), origin), far


def _sums(values: Counts, bins: int) -> Counts:
    """Over each bin and those before it."""
    return np.convolve(values, np.ones(bins))[: len(values)].astype(float)


def _scores(counts: Counts, usual: Counts) -> Counts:
    """The excess over its most striking span, on a scale that tames a heavy tail."""
    deviations = [
        _sums(counts[: len(usual)] - usual, bins) / np.sqrt(_sums(usual, bins) + 1)
        for bins in SPANS
    ]
    scores: Counts = np.log1p(np.max(deviations, axis=0).clip(0) / 3)
    return scores


def _tail(past_scores: Counts, tail: float) -> tuple[float, float]:
    """The peak of a bad hour, and its distance from a middling one, which a heavy tail widens."""
    peaks = past_scores[len(past_scores) % HOUR :].reshape(-1, HOUR).max(axis=1)
    middling, high = np.quantile(peaks, [0.5, 1 - max(tail, _WORST_HOURS / len(peaks))])
    return high, max(np.sqrt((high - middling) * _COMMON_SPREAD), 1e-9)


def _alarm(counts: Counts, usual: Counts, last: int, origin: int) -> Alarm:
    window = slice(max(last - WINDOW + 1, 0), last + 1)
    seen, expected = counts[window], usual[window]
    excess = seen - expected
    onset = window.start + int(
        np.argmax(excess > np.minimum(3 * np.sqrt(expected), excess.max() / 2))
    )
    return Alarm(onset + origin, last + origin, float(seen.sum()), round(float(expected.sum()), 2))
