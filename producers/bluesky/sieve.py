"""Picks what concerns the watches out of the whole network's messages."""

from collections.abc import Sequence

from msgspec.structs import replace

from producers.bluesky import parse
from producers.bluesky.kept import Kept
from producers.filter import Filter
from producers.outlet import LIVE_SECONDS, utc
from stream.errors import BadRecordError
from stream.events import MAX_TEXT_CHARACTERS, Deletion, Event, Origin, Post, Reject
from stream.watch import Watch


class Sieve:
    def __init__(self, watches: Sequence[Watch], kept: Kept) -> None:
        self._filters = {watch.name: Filter.of(watch) for watch in watches}
        self._kept = kept

    def sift(self, lines: Sequence[bytes], now: float) -> tuple[list[Event], list[int]]:
        """The events to deliver, and the messages' times in microseconds."""
        times: list[int] = []
        posts: list[tuple[parse.Message, Post]] = []
        removals: list[parse.Message] = []
        events: list[Event] = []
        for line in lines:
            try:
                message = parse.decode(line)
                if message.time_us:
                    times.append(message.time_us)
                event = parse.event(message, "unrouted")
            except BadRecordError as error:
                events += self._rejects(line, str(error))
                continue
            if isinstance(event, Post):
                posts.append((message, event))
            elif event or message.ends_account:
                removals.append(message)
        # Posts first, so that one written and deleted within the batch is known.
        events += self._wanted(posts, now) + self._deletions(removals)
        # Before delivery, or a crash could leave a stored post whose deletion is ignored.
        self._kept.save()
        return events, times

    def _wanted(self, posts: list[tuple[parse.Message, Post]], now: float) -> list[Event]:
        wanted: list[Event] = []
        for watch, terms in self._filters.items():
            found = terms.matches([post for _, post in posts]) if posts else []
            for (message, post), matches in zip(posts, found, strict=True):
                # An edit replaces the stored text even if it drops the watch's terms.
                if matches or (
                    post.version and (message.rkey, watch) in self._kept.of(message.did)
                ):
                    self._kept.add(message.did, message.rkey, watch)
                    is_live = now - message.seen_at.timestamp() < LIVE_SECONDS
                    origin: Origin = "live" if is_live else "backfill"
                    wanted.append(replace(post, watch=watch, origin=origin, received_at=utc(now)))
        return wanted

    def _deletions(self, removals: list[parse.Message]) -> list[Event]:
        return [
            Deletion(watch=watch, source=parse.SOURCE, post_id=parse.post_id(message.did, rkey))
            for message in removals
            for rkey, watch in self._kept.of(message.did)
            if watch in self._filters and (message.ends_account or rkey == message.rkey)
        ]

    def _rejects(self, line: bytes, reason: str) -> list[Reject]:
        """A bad message is kept only if it holds a watch's terms; the rest are not ours to keep."""
        text = line[:MAX_TEXT_CHARACTERS].decode(errors="replace")
        as_post = Post(watch="unrouted", source=parse.SOURCE, post_id="unknown", text=text)
        return [
            Reject(watch=watch, source=parse.SOURCE, location="Jetstream", raw=line, reason=reason)
            for watch, terms in self._filters.items()
            if terms.matches([as_post])[0]
        ]
