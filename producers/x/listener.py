"""Follows the watches on X, within the daily cap."""

import logging

from producers.outlet import Outlet
from producers.x.api import Api
from producers.x.ledger import Ledger, Position
from producers.x.modes import Polling, Streaming

log = logging.getLogger(__name__)
_STEP_SECONDS = 0.05
_CAPPED = "the daily cap was reached"


def listen(api: Api, ledger: Ledger, outlet: Outlet, *, poll: bool) -> None:
    """Returns when asked to stop. Raises TracksideError for what only a person can mend."""
    mode = (Polling if poll else Streaming)(api, ledger, outlet)
    for watch in outlet.watches:
        ledger.positions.setdefault(watch.name, Position(api.now()))
    ledger.save()
    was_capped = None
    try:
        while not outlet.life.stopping:
            capped = ledger.allowance(api.now()) <= 0
            changed, was_capped = capped != was_capped, capped
            if changed and capped:
                mode.pause()
                _open_gaps(ledger, outlet)
            elif changed:
                _close_gaps(ledger, outlet, api.now())
            collecting = not capped and mode.step(outlet.clock())
            if collecting or (changed and capped):
                read = ledger.read_today(api.now())
                outlet.heartbeat(at_once=capped, read_today=read, daily_cap=ledger.cap)
            outlet.life.beat()
            outlet.life.wait(1 if capped else _STEP_SECONDS)
    finally:
        outlet.life.stop()  # or the last delivery would wait out an outage
        mode.pause()


def _open_gaps(ledger: Ledger, outlet: Outlet) -> None:
    log.warning(
        "The daily cap of %d posts from X is reached, and reading stops until 00:00 UTC. "
        "TRACKSIDE_X_DAILY_CAP raises it.",
        ledger.cap,
    )
    for watch in outlet.watches:
        ledger.positions[watch.name].capped = True
    # Saved first, or a crash could leave a gap that nobody closes.
    ledger.save()
    for watch in outlet.watches:
        outlet.gap(watch.name, ledger.positions[watch.name].covered_until, None, _CAPPED)


def _close_gaps(ledger: Ledger, outlet: Outlet, now: float) -> None:
    """The time under the cap is not searched: that would spend each day's cap on the day before."""
    for watch in outlet.watches:
        if (position := ledger.positions[watch.name]).capped:
            outlet.gap(watch.name, position.covered_until, now, _CAPPED)
            ledger.positions[watch.name] = Position(now)
            ledger.save()
