"""Sends the outbox through Apprise. A URL is a secret, so logs name a channel by its number."""

import hashlib
import logging
import re
from collections.abc import Sequence

from apprise import Apprise, AppriseAsset, NotifyFormat, NotifyType

from db import alerts_outbox
from db.alerts_outbox import Pending
from db.connection import Database
from monitor.alerts import messages, metrics
from stream.errors import TracksideError

log = logging.getLogger(__name__)
_SEND_SECONDS = 30
# More at once than this would bury a channel, and hit its rate limit.
_FLOOD = 10
# A backlog is stored batch by batch: its digest waits for a lull, but not for long.
_LULL_SECONDS, _LONGEST_WAIT_SECONDS = 5, 60


class Channel:
    def __init__(self, url: str, number: int, desk: str) -> None:
        asset = AppriseAsset(app_id="Trackside", app_desc="Trackside", async_mode=False)
        self._apprise = Apprise(asset=asset)
        if not self._apprise.add(url):
            raise TracksideError(
                f"URL {number} of TRACKSIDE_ALERT_URLS is not one that Apprise can send to. "
                "They look like tgram://TOKEN/CHAT or json://HOST/PATH, with spaces between."
            )
        self.name = f"{number} ({url.partition(':')[0]})"
        self.digest = hashlib.sha256(url.encode()).hexdigest()
        self.waiting = 0
        self._desk = desk

    def send_next(self, database: Database, *, at_once: bool) -> bool:
        """Whether a message was sent. `at_once` waits for no retry and no lull."""
        with alerts_outbox.opened(database, self.digest) as outbox:
            pending = outbox.pending()
            self.waiting = len(pending)
            metrics.OUTBOX.labels(self.name).set(self.waiting)
            if not (alerts := next_message(pending, at_once=at_once)):
                return False
            accepted = self._send(outbox.with_samples(alerts))
            (outbox.remove if accepted else outbox.postpone)(alerts)
            return accepted

    def _send(self, alerts: Sequence[Pending]) -> bool:
        if len(alerts) == 1:
            title, body = messages.single(alerts[0], self._desk)
        else:
            title, body = messages.digest(alerts, self._desk)
        is_urgent = any(alert.kind == "urgent" for alert in alerts)
        # Told that this is plain text, Apprise escapes it for each service.
        accepted = self._apprise.notify(
            body,
            title,
            NotifyType.FAILURE if is_urgent else NotifyType.WARNING,
            body_format=NotifyFormat.TEXT,
            timeout=_SEND_SECONDS,
        )
        metrics.MESSAGES.labels(self.name, "sent" if accepted else "failed").inc()
        if accepted:
            log.info("Sent %d alerts to channel %s", len(alerts), self.name)
        else:
            log.warning("Channel %s did not accept a message. It stays in the outbox.", self.name)
        return bool(accepted)


def channels(urls: str, desk: str) -> list[Channel]:
    # A comma parts two URLs only before a scheme: inside one, it parts recipients.
    parted = re.split(r"[\s,]*\s[\s,]*|,+(?=\w+://)", urls.strip(", \t\r\n"))
    distinct = dict.fromkeys(filter(None, parted))
    return [Channel(url, number, desk) for number, url in enumerate(distinct, 1)]


def enlist(database: Database, to: Sequence[Channel], watch: str | None) -> None:
    alerts_outbox.enlist(database, [channel.digest for channel in to], watch)


def empty_outbox(database: Database, to: Sequence[Channel]) -> None:
    """Tries every channel, and then raises if one has refused."""
    for channel in to:
        while channel.send_next(database, at_once=True):
            pass
    if stuck := ", ".join(channel.name for channel in to if channel.waiting):
        raise TracksideError(
            f"Alerts stay in the outbox of channel {stuck}. "
            "Check that URL in TRACKSIDE_ALERT_URLS, and run the monitor again."
        )


def next_message(pending: Sequence[Pending], *, at_once: bool) -> list[Pending]:
    """The alerts that go next, together. Fresh ones never wait behind late or refused ones."""
    fresh = [alert for alert in pending if not alert.is_late]
    late = [alert for alert in pending if alert.is_late]
    if due := [alert for alert in fresh if alert.is_due or at_once]:
        if len(due) > _FLOOD:
            return due
        alert = min(due, key=lambda each: (each.attempts, each.kind != "urgent", each.alert_id))
        # One outage silences every watch.
        return [a for a in due if a.kind == "silence"] if alert.kind == "silence" else [alert]
    waits = [alert.waited_seconds for alert in late]
    is_complete = bool(late) and (min(waits) > _LULL_SECONDS or max(waits) > _LONGEST_WAIT_SECONDS)
    return late if at_once or (is_complete and any(alert.is_due for alert in late)) else []
