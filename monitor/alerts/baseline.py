"""What is usual for a subject at each time of day. Times are bins of five minutes since 1970."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from db.alerts_bins import DAY, HOUR, Series

Counts = NDArray[np.float64]
Bins = NDArray[np.int64]

HISTORY = 28 * DAY
# Half a day without a post, after a day with so many, means that nobody was collecting.
_LONG_STRETCH, _BUSY_DAY = 12 * HOUR, 50


def dense(series: Series, origin: int, last: int) -> Counts:
    """The count of each bin from `origin` to `last`."""
    bins, counts = np.array(series, dtype=np.int64).reshape(2, -1)
    inside = (bins >= origin) & (bins <= last)
    return np.bincount(bins[inside] - origin, counts[inside], last - origin + 1).astype(float)


@dataclass(frozen=True)
class Coverage:
    """All the posts of a watch or a source, from bin `origin` on, and its recorded gaps."""

    posts: Counts
    origin: int
    gaps: Sequence[tuple[int, int]] = ()

    def history(self, end: int) -> Bins:
        """The positions before `end` whose counts can be believed, by what was known then."""
        start = max(end - HISTORY, 0)
        posts = self.posts[start:end]
        believed = posts.cumsum() > 0
        heard = np.append(np.flatnonzero(posts), len(posts))
        for at in np.flatnonzero(np.diff(heard) > _LONG_STRETCH):
            stop = heard[at] + 1
            if posts[max(stop - DAY, 0) : stop].sum() >= _BUSY_DAY:
                believed[stop : heard[at + 1]] = False
        offset = self.origin + start
        for first, last in self.gaps:
            believed[max(first - offset, 0) : max(last + 1 - offset, 0)] = False
        return start + np.flatnonzero(believed)


def usual_day(bins: Bins, counts: Counts) -> Counts:
    """The expected count in each bin of a day, from the `counts` of these past `bins`."""
    if not len(bins):
        return np.zeros(DAY)
    # Past incidents are cut down, so that they do not pass for the daily rhythm.
    counts = np.minimum(counts, max(3, np.quantile(counts, 0.99)))
    seen = _within_an_hour(np.bincount(bins % DAY, counts, DAY))
    watched = _within_an_hour(np.bincount(bins % DAY, minlength=DAY).astype(float))
    # An hour's worth of the overall mean fills in for a time of day that was seldom collected.
    usual: Counts = (seen + HOUR * counts.mean()) / (watched + HOUR)
    return usual


def _within_an_hour(day: NDArray[np.number]) -> NDArray[np.floating]:
    return np.convolve(np.pad(day, HOUR, "wrap"), np.ones(2 * HOUR + 1), "valid")
