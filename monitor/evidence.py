"""How sure a brief can be of a share, and of a change."""

from dataclasses import dataclass
from math import sqrt
from statistics import NormalDist

from db.figures import Tally

THIN = 30
_Z_95 = NormalDist().inv_cdf(0.975)
# Stricter, because a brief tests some thirty subjects at once.
_Z_CHANGE = NormalDist().inv_cdf(0.995)
# Among thousands of posts chance explains nothing, so a change must also be large enough to matter.
_LEAST_RATIO, _LEAST_SHIFT = 1.25, 0.05


@dataclass(frozen=True)
class Comparison:
    """A topic, a train or a region in a period, and in the one before."""

    now: Tally
    before: Tally

    @property
    def thin(self) -> bool:
        return self.now.posts < THIN

    @property
    def share(self) -> float:
        return self.now.negative / self.now.posts if self.now.posts else 0

    @property
    def share_before(self) -> float:
        return self.before.negative / self.before.posts if self.before.posts else 0

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's 95% interval for the negative share."""
        n, pull = self.now.posts, _Z_95**2
        if not n:
            return 0, 1
        centre = (self.now.negative + pull / 2) / (n + pull)
        reach = _Z_95 * sqrt(self.share * (1 - self.share) * n + pull / 4) / (n + pull)
        return max(centre - reach, 0), min(centre + reach, 1)

    def count_change(self, growth: float) -> int:
        """+1 for more negative posts than before, -1 for fewer, and 0 if it may be chance.

        `growth` is how many times longer this period was watched than the one before.
        """
        now, before = self.now.negative, self.before.negative
        if (
            now + before == 0
            or before * growth / _LEAST_RATIO < now < before * growth * _LEAST_RATIO
        ):
            return 0
        expected = (now + before) * growth / (1 + growth)
        spread = sqrt(expected / (1 + growth))
        return _sign(now - expected) if abs(now - expected) - 0.5 > _Z_CHANGE * spread else 0

    def share_change(self) -> int:
        """The same for the negative share."""
        shift = self.share - self.share_before
        if self.thin or self.before.posts < THIN or abs(shift) < _LEAST_SHIFT:
            return 0
        both = self.now + self.before
        pooled = both.negative / both.posts
        spread = sqrt(pooled * (1 - pooled) * (1 / self.now.posts + 1 / self.before.posts))
        return _sign(shift) if abs(shift) > _Z_CHANGE * spread else 0


def _sign(value: float) -> int:
    return 1 if value > 0 else -1
