"""Judges a stretch in which a source sent no post."""

import numpy as np

from db.alerts_bins import DAY, Alarm, Series
from monitor.alerts.baseline import HISTORY, Coverage, dense, usual_day
from monitor.alerts.sensitivity import Sensitivity

# With less, a first night would pass for an outage.
_LEAST_HISTORY = 2 * DAY
# A silence misses this many times the posts of the source's third worst lull.
_MARGIN = 2


def silence(posts: Series, first: int, last: int, sensitivity: Sensitivity) -> Alarm | None:
    """The bins from `first` to `last` are empty."""
    origin = first - HISTORY
    counts = dense(posts, origin, first - 1)
    past = Coverage(counts, origin).history(HISTORY)
    heard = np.flatnonzero(counts)
    if len(heard) < sensitivity.missing_posts or heard[-1] - heard[0] < _LEAST_HISTORY:
        return None
    usual = usual_day(past + origin, counts[past])
    due = np.cumsum(usual[np.arange(origin, last + 1) % DAY])
    missing = due[-1] - due[HISTORY - 1]
    lulls = due[heard[1:] - 1] - due[heard[:-1]]
    # In its first days a source has had fewer than three nights.
    ordinary = np.sort(lulls)[-min(3, (heard[-1] - heard[0]) // DAY - 1)]
    if missing < max(sensitivity.missing_posts, _MARGIN * ordinary):
        return None
    return Alarm(first, last, 0, round(float(missing), 2))
