"""Follows the watches on Bluesky, from a saved cursor."""

from contextlib import closing
from pathlib import Path
from typing import Literal

import msgspec

from producers.bluesky import jetstream
from producers.bluesky.kept import Kept
from producers.bluesky.sieve import Sieve
from producers.outlet import Outlet
from producers.state import StateFile
from stream.patience import patiently

# Cursors are Unix times in microseconds, which every Jetstream host understands.
_SECOND = 1_000_000
# Hosts see the same post at slightly different times.
_REWIND = 10 * _SECOND
_SAVE_EVERY = 5 * _SECOND
_LONGEST_LULL = 60 * _SECOND
# Any host keeps this much, so a shorter silence was the network's own.
_SURELY_KEPT = 3_600 * _SECOND


class _State(msgspec.Struct):
    version: Literal[1] = 1
    # For each watch, the time of the last message that is dealt with.
    cursors: dict[str, int] = {}


def listen(url: str, outlet: Outlet, folder: Path) -> None:
    """Returns when asked to stop. Raises TracksideError for what only a person can mend."""
    state = StateFile(folder / "bluesky.json", _State)
    for watch in outlet.watches:
        state.value.cursors.setdefault(watch.name, int(outlet.clock() * _SECOND))
    state.save()
    sieve = Sieve(outlet.watches, Kept(folder))
    patiently(lambda: _follow(url, state, sieve, outlet), outlet.life)


def _follow(url: str, state: StateFile[_State], sieve: Sieve, outlet: Outlet) -> None:
    cursors = {watch.name: state.value.cursors[watch.name] for watch in outlet.watches}
    connected_at, saved = int(outlet.clock() * _SECOND), None
    with closing(jetstream.batches(url, min(cursors.values()) - _REWIND, outlet.life)) as batches:
        for batch in batches:
            events, times = sieve.sift(batch, outlet.clock())
            outlet.deliver(events)
            if not times:
                continue
            if saved is None:
                _record_gaps(cursors, connected_at, min(times[0], connected_at), outlet)
            state.value.cursors |= dict.fromkeys(cursors, times[-1])
            if events or saved is None or times[-1] - saved > _SAVE_EVERY:
                state.save()
                saved = times[-1]
            outlet.heartbeat()


def _record_gaps(cursors: dict[str, int], now: int, resumed_at: int, outlet: Outlet) -> None:
    """Given a cursor older than what it keeps, Jetstream starts later without saying so."""
    for watch, cursor in cursors.items():
        if now - cursor > _SURELY_KEPT and resumed_at - cursor > _LONGEST_LULL:
            reason = "further back than Jetstream keeps"
            outlet.gap(watch, cursor / _SECOND, resumed_at / _SECOND, reason)
