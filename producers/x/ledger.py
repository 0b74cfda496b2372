"""What X's listener remembers: how far each watch is covered, and what today has cost."""

import logging
from collections.abc import Iterable
from pathlib import Path
from typing import Literal

import msgspec

from producers.outlet import utc
from producers.state import StateFile

log = logging.getLogger(__name__)
_WARNING_SHARE = 0.8
# X bills a post once a day. A repeat from further back than this counts again, on the safe side.
_REMEMBERED_IDS = 5_000


class Position(msgspec.Struct):
    # In Unix seconds. Each post from before it is delivered, or lies in a recorded gap.
    covered_until: float
    # When polling: the newest post delivered, for each query.
    since_ids: dict[str, str] = {}
    # The daily cap has opened a gap that starts at `covered_until`.
    capped: bool = False


class _State(msgspec.Struct):
    version: Literal[1] = 1
    positions: dict[str, Position] = {}
    day: str = ""
    read: int = 0
    recent_ids: list[str] = []


class Ledger:
    def __init__(self, folder: Path, cap: int) -> None:
        self.cap = cap
        self._file = StateFile(folder / "x.json", _State)
        self._state = self._file.value
        self.positions = self._state.positions

    def save(self) -> None:
        self._file.save()

    def read_today(self, now: float) -> int:
        """X's day is the UTC day."""
        return self._state.read if self._state.day >= _day(now) else 0

    def allowance(self, now: float) -> int:
        return self.cap - self.read_today(now)

    def charge(self, post_ids: Iterable[str], now: float) -> None:
        """Saved at once: X has billed these posts whether or not they get delivered."""
        state = self._state
        if state.day < _day(now):
            state.day, state.read, state.recent_ids = _day(now), 0, []
        if new := set(post_ids).difference(state.recent_ids):
            if state.read < self.cap * _WARNING_SHARE <= state.read + len(new):
                log.warning("80%% of today's cap of %d posts from X is used.", self.cap)
            state.read += len(new)
            state.recent_ids = [*state.recent_ids, *new][-_REMEMBERED_IDS:]
            self.save()


def _day(now: float) -> str:
    return utc(now).date().isoformat()
