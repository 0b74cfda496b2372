"""Groups posts into cases: what one person wrote about a problem, and the official replies.

Cases are worked out on reading, and the desk's record is kept for each post. So a follow-up
that needs action opens a resolved case again, and erasing a post leaves nothing to repair.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property

from db.search import Key, Position, StoredPost

_LONGEST_PAUSE = timedelta(hours=24)
_POSTS_ON_A_CARD = 4
_DETAILS = ("trains", "coaches", "stations", "pnrs", "places", "utilities", "topics")


@dataclass(frozen=True)
class Case:
    """Its posts are oldest first."""

    posts: list[StoredPost]

    @cached_property
    def own(self) -> list[StoredPost]:
        return [post for post in self.posts if post.voice != "official"] or self.posts

    @cached_property
    def waiting(self) -> list[StoredPost]:
        return [post for post in self.posts if post.needs_action and not post.resolved_at]

    @cached_property
    def lead(self) -> StoredPost:
        """The post that the desk should read first."""
        calls = self.waiting or [post for post in self.posts if post.needs_action] or self.own
        return next((post for post in calls if post.urgent), calls[0])

    @cached_property
    def is_urgent(self) -> bool:
        return any(post.urgent for post in self.waiting)

    @cached_property
    def state(self) -> str:
        if self.waiting:
            return "acknowledged" if all(post.acknowledged_at for post in self.waiting) else "new"
        return "resolved" if self.lead.resolved_at else "no action"

    @cached_property
    def reply_time(self) -> timedelta | None:
        asked = self.lead.posted_at
        replied = (p.posted_at for p in self.posts if p.voice == "official" and p.posted_at)
        return next((at - asked for at in replied if at >= asked), None) if asked else None

    @cached_property
    def details(self) -> dict[str, list[str]]:
        """From all its author's posts, since a PNR or a coach often comes later."""
        posts = [self.lead, *self.own]
        return {
            field: list(dict.fromkeys(value for post in posts for value in getattr(post, field)))
            for field in _DETAILS
        }

    @cached_property
    def digest(self) -> list[StoredPost]:
        """The other posts that its card has room for: urgent ones, then others that wait."""
        lead, waiting = self.lead, {post.key for post in self.waiting}
        others = [post for post in self.posts if post is not lead]
        ranked = sorted(others, key=lambda post: (post.key in waiting, post.urgent))
        return [post for post in others if post in ranked[-_POSTS_ON_A_CARD:]]


def group(posts: Sequence[StoredPost]) -> dict[Key, Case]:
    """The case of each post."""
    cases: dict[Key, Case] = {}
    latest: dict[tuple[str, str], StoredPost] = {}
    # Where times are equal or missing, a reply still comes after what it answers.
    for post in sorted(posts, key=lambda p: (order(p.position)[0], p.voice == "official", p.key)):
        person = post.source, _person(post)
        earlier = latest.get(person)
        if post.voice == "official" and (answered := (post.source, post.reply_to or "")) in cases:
            case = cases[answered]
        elif earlier and _soon_after(earlier.posted_at, post.posted_at):
            case = cases[earlier.key]
        else:
            case = Case([])
        case.posts.append(post)
        cases[post.key] = case
        if person[1] and post.voice != "official":
            latest[person] = post
    return cases


def order(position: Position) -> tuple[float, str, str]:
    """Rises with time. Posts without one are the oldest."""
    posted_at, source, post_id = position
    return posted_at.timestamp() if posted_at else -1, source, post_id


def _person(post: StoredPost) -> str:
    """Who the post is from or, if it is official, to."""
    if post.voice == "official":
        return post.addressee or ""
    return (post.author or post.author_id or "").lstrip("@").lower()


def _soon_after(earlier: datetime | None, later: datetime | None) -> bool:
    return bool(earlier and later and later - earlier <= _LONGEST_PAUSE)
