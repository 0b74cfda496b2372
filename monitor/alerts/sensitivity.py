"""What the one sensitivity setting means to each rule."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Sensitivity:
    # A surge takes this many people, and this many always make one where a subject is quiet.
    surge_people: int
    sure_people: int
    # A surge outdoes all but this share of the subject's past hours, by `reach` times the
    # distance from its middling hour to there.
    tail: float
    reach: float
    chronic_people: int
    missing_posts: int


SENSITIVITIES = {
    "low": Sensitivity(12, 15, 0.02, 0.7, 8, 60),
    "normal": Sensitivity(8, 10, 0.02, 0.3, 5, 30),
    "high": Sensitivity(6, 8, 0.02, 0.1, 4, 20),
}
