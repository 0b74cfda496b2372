"""Alerts as plain-text messages. Only the body ever holds a post's words."""

import re
from collections.abc import Sequence
from itertools import groupby
from textwrap import shorten

from db.alerts_outbox import Pending

_DIGEST_LINES = 10
# Control characters, and those that turn the direction of the text.
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
# Chat clients make a link of a bare domain, which masking leaves in.
_DOMAIN_DOT = re.compile(r"(?<=\w)\.(?=[^\W\d_]{2})")


def single(alert: Pending, desk: str) -> tuple[str, str]:
    """The title and the body."""
    lines = [alert.summary, f"Watch {alert.watch}, {_when(alert)}."]
    if alert.words:
        lines.append(f"Words that stand out: {', '.join(alert.words)}")
    lines += (_quote(text, 400) for text in alert.samples)
    return _heading(alert), "\n".join([*lines, _link(alert, desk)])


def digest(alerts: Sequence[Pending], desk: str) -> tuple[str, str]:
    """Urgent posts come first, the newest of them first: those can still be helped."""
    ordered = sorted(alerts, key=lambda a: (a.kind == "urgent", a.started_at), reverse=True)
    entries = [
        "\n".join(
            [
                f"{_heading(alert)} ({alert.watch}, {_when(alert)})",
                _quote(alert.samples[0], 140) if alert.samples else alert.summary,
                _link(alert, desk),
            ]
        )
        for alert in ordered[:_DIGEST_LINES]
    ]
    if rest := sorted(alert.alert_id for alert in ordered[_DIGEST_LINES:]):
        entries.append(f"And {len(rest):,} more at {desk}/alerts, numbered {_ranges(rest)}")
    urgent = sum(alert.kind == "urgent" for alert in alerts)
    late = " that arrived late" if all(alert.is_late for alert in alerts) else ""
    title = f"Digest of {len(alerts):,} alerts{late}" + (f", {urgent:,} urgent" if urgent else "")
    return title, "\n\n".join(entries)


def _heading(alert: Pending) -> str:
    return _UNPRINTABLE.sub(" ", f"{alert.kind.capitalize()}: {alert.subject}")


def _when(alert: Pending) -> str:
    return f"{alert.started_at:%d %b %H:%M %Z}" + (", arrived late" if alert.is_late else "")


def _link(alert: Pending, desk: str) -> str:
    return f"{desk}/alerts/{alert.alert_id}"


def _quote(text: str, most: int) -> str:
    """On one line, so that a post cannot pass for a line of ours."""
    line = _DOMAIN_DOT.sub(". ", " ".join(_UNPRINTABLE.sub(" ", text).split()))
    return f"“{line[:most]}…”" if len(line) > most else f"“{line}”"


def _ranges(numbers: Sequence[int]) -> str:
    runs = (
        [number for _, number in run]
        for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])
    )
    spans = (f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
    return shorten(", ".join(spans), 600, placeholder=" …")
