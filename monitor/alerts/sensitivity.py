"""What the one sensitivity setting means to each rule."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Sensitivity:
    # A surge takes this many people, and this many always make one where a subject is quiet.
    surge_people: int
    sure_people: int
    # A surge outdoes all but this share of the subject's past hours, by `reach` times the width
    # of their tail.
    tail: float
    reach: float
    chronic_people: int
    missing_posts: int


SENSITIVITIES = {
    "low": Sensitivity(12, 15, 0.05, 1.3, 8, 60),
    "normal": Sensitivity(8, 10, 0.05, 0.9, 5, 30),
    "high": Sensitivity(6, 8, 0.05, 0.6, 4, 20),
}
