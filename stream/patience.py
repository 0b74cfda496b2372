"""Waiting out an outage."""

import logging
import time
from collections.abc import Callable
from typing import TypeVar

from stream.errors import UnavailableError
from stream.life import Life

log = logging.getLogger(__name__)
T = TypeVar("T")
_LONGEST_PAUSE = 5.0
_REMIND_SECONDS = 60


class StoppedError(Exception):
    """The daemon was asked to stop while it was waiting. Nothing unconfirmed has been recorded."""


def patiently(action: Callable[[], T], life: Life | None) -> T:
    """Repeat `action` while it raises UnavailableError. Only daemons, which have a life, wait."""
    pause, said_at = 0.25, None
    while True:
        try:
            result = action()
        except UnavailableError as outage:
            if life is None:
                raise
            if said_at is None or time.monotonic() - said_at > _REMIND_SECONDS:
                log.warning("%s Waiting for it.", outage)
                said_at = time.monotonic()
            life.beat()
            life.wait(pause)
            if life.stopping:
                raise StoppedError from outage
            pause = min(pause * 2, _LONGEST_PAUSE)
        else:
            if said_at is not None:
                log.info("The wait is over.")
            return result
