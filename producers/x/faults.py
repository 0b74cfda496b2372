"""What X's refusals mean, and how long it asks a client to wait after each."""

import logging
from collections import Counter
from enum import Enum

import msgspec
import requests

from stream.errors import TracksideError, UnavailableError

log = logging.getLogger(__name__)
_LONGEST_PAUSE = 900


class Kind(Enum):
    NETWORK = "X cannot be reached"
    DROPPED = "X closed the stream"
    HTTP = "X answered with an error"
    START = "X does not accept where the search starts"
    RATE = "X's rate limit is reached"
    CONNECTIONS = "X allows one stream, and this app has another open"
    BILLING = "Billing: X has stopped this app's reads. Check its credits and its monthly cap"


class FaultError(UnavailableError):
    def __init__(self, kind: Kind, detail: str, reset_in: float = 0) -> None:
        super().__init__(f"{kind.value} ({detail}).")
        self.kind = kind
        self.reset_in = reset_in


class _Cause(msgspec.Struct):
    parameters: dict[str, msgspec.Raw] = {}
    message: str = ""


class _Problem(msgspec.Struct):
    title: str = ""
    type: str = ""
    connection_issue: str = ""
    errors: list[_Cause] = []


def explain(response: requests.Response, now: float) -> TracksideError:
    """A FaultError for what may pass; a plain TracksideError where only a person can help."""
    try:
        problem = msgspec.json.decode(response.content, type=_Problem)
    except msgspec.DecodeError:
        problem = _Problem()
    status = response.status_code
    detail = f"{status} {problem.title}".strip()
    if status == 401:
        return TracksideError(
            f"X refused the credentials ({detail}). Check TRACKSIDE_X_BEARER_TOKEN."
        )
    if status == 403:
        return TracksideError(
            f"X does not allow these credentials that request ({detail}). Check the app's plan; "
            "if it has search but no stream, use --poll."
        )
    capped = problem.title == "UsageCapExceeded" or problem.type.endswith("/usage-capped")
    if status == 402 or capped:
        return FaultError(Kind.BILLING, detail)
    if problem.connection_issue == "TooManyConnections":
        return FaultError(Kind.CONNECTIONS, detail)
    if status == 429:
        reset = response.headers.get("x-rate-limit-reset", "")
        spent = response.headers.get("x-rate-limit-remaining") == "0" and reset.isdecimal()
        return FaultError(Kind.RATE, detail, int(reset) + 1 - now if spent else 0)
    if status == 400:
        if any(cause.parameters.keys() & {"since_id", "start_time"} for cause in problem.errors):
            return FaultError(Kind.START, detail)
        causes = " ".join(cause.message for cause in problem.errors) or detail
        return TracksideError(f"X rejected the request: {causes}. Check the watches' terms.")
    return FaultError(Kind.HTTP, detail)


class Backoff:
    """When to try again: at `next_try`, in the clock's seconds."""

    def __init__(self) -> None:
        self.next_try = 0.0
        self._failures: Counter[Kind] = Counter()

    def reset(self) -> None:
        self._failures.clear()

    def fail(self, fault: FaultError, now: float) -> None:
        pause = min(max(self._pause(fault.kind), fault.reset_in), _LONGEST_PAUSE)
        self._failures[fault.kind] += 1
        self.next_try = now + pause
        level = logging.ERROR if fault.kind is Kind.BILLING else logging.WARNING
        log.log(level, "%s Trying again in %g s.", fault, round(pause, 2))

    def _pause(self, kind: Kind) -> float:
        doubled = 1 << min(self._failures[kind], 10)
        match kind:
            case Kind.NETWORK:
                return min(0.25 * (self._failures[kind] + 1), 16)
            case Kind.DROPPED:  # stays inside X's 50 connections in 15 minutes
                return min(doubled, 32)
            case Kind.HTTP | Kind.START:
                return min(5 * doubled, 320)
            case Kind.RATE | Kind.CONNECTIONS:
                return 60 * doubled
            case Kind.BILLING:
                return _LONGEST_PAUSE
