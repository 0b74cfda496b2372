"""The monitor's jobs. Each is safe to repeat, to interrupt, and to run in two processes."""

import logging
import time
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import partial

from db import alerts, alerts_bins
from db.alerts_bins import Ledger
from db.connection import Database
from monitor.alerts import metrics, trends
from monitor.alerts.episodes import CALM
from monitor.alerts.sensitivity import Sensitivity
from stream.life import Life
from stream.metrics import NEWEST_POST

log = logging.getLogger(__name__)
_Judge = Callable[[Ledger, int, int, Sensitivity], None]


class Monitor:
    """`watch` narrows it to one watch. `has_consumers` says whether posts come through Kafka."""

    def __init__(
        self,
        database: Database,
        sensitivity: Sensitivity,
        *,
        watch: str | None = None,
        has_consumers: bool = False,
    ) -> None:
        self._database = database
        self._sensitivity = sensitivity
        self.watch = watch
        self._has_consumers = has_consumers
        self.raised: Counter[str] = Counter()

    def catch_up(self) -> None:
        life = Life()
        for job in (self.urgent, self.heartbeats, self.trends, self.chronic):
            job(life)

    def urgent(self, life: Life) -> None:
        is_more = True
        while is_more and not life.stopping:
            raised, is_more = alerts.raise_urgent(self._database, self.watch)
            self._count({"urgent": raised})
            life.beat()

    def heartbeats(self, _: Life) -> None:
        raised = alerts.check_heartbeats(self._database, self.watch, self._has_consumers)
        self._count({"silence": raised})

    def trends(self, life: Life) -> None:
        started = time.monotonic()
        alerts_bins.queue_quiet_sources(self._database, self.watch)
        self._judge_changes("recount", [trends.judge_surges, trends.judge_silences], life)
        alerts_bins.close_calm(self._database, CALM)
        NEWEST_POST.set(alerts.newest_post(self._database, self.watch))
        metrics.PASS_SECONDS.set(time.monotonic() - started)

    def chronic(self, life: Life) -> None:
        self._judge_changes("chronic", [trends.judge_chronic], life)

    def _judge_changes(self, stage: str, judges: Sequence[_Judge], life: Life) -> None:
        """Oldest first, so that a baseline is there before what is judged by it."""
        weeks = alerts_bins.changed_weeks(self._database, stage, self.watch)
        for done, (watch, week) in enumerate(weeks, 1):
            if life.stopping:
                return
            work = partial(self._judge_week, stage, week, judges)
            with life.excused():  # a week can hold millions of posts
                self._count(alerts_bins.with_ledger(self._database, watch, work))
            metrics.BACKLOG.set(len(weeks) - done)
        for alert_id in alerts.without_words(self._database, self.watch):
            from monitor.alerts.evidence import describe  # NLTK takes a second or two to load

            if life.stopping:
                return
            alerts.add_evidence(self._database, alert_id, describe)
            life.beat()

    def _judge_week(self, stage: str, week: int, judges: Sequence[_Judge], ledger: Ledger) -> None:
        if changed := ledger.take_changes(stage, week):
            for judge in judges:
                judge(ledger, *changed, self._sensitivity)

    def _count(self, raised: Mapping[str, int]) -> None:
        for kind, count in raised.items():
            if count:
                self.raised[kind] += count
                metrics.RAISED.labels(kind).inc(count)
                log.info("Raised %d %s", count, kind)
