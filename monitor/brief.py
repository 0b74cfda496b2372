"""One self-contained page on a period against the one before. It names no person."""

from dataclasses import replace
from datetime import datetime
from zoneinfo import ZoneInfo

from jinja2 import Environment

from db import alert_pages, figures, search
from db.figures import Tally, WatchState
from db.reading import Snapshot
from db.search import StoredPost
from db.selection import Selection
from monitor import breakdown, timeline
from monitor.chart import Chart
from monitor.evidence import THIN, Comparison
from monitor.periods import HOUR, Period, later, written

_QUOTED_TOPICS, _QUOTES, _CANDIDATES = 5, 2, 20
_QUOTE_CHARACTERS, _IDEAL_WORDS = 320, 28
_MOST_ALERTS, _LISTED_ALERTS = 200, 8
# With less of a period watched than this, its counts say too little to compare.
_LEAST_WATCHED = 0.25


def render(snapshot: Snapshot, templates: Environment, watch: WatchState, period: Period) -> str:
    everything, before = Selection(watch.name, counted=True), period.before()
    selection = timeline.within(everything, period)
    line = timeline.read(snapshot, watch, everything, period)
    overall = Comparison(line.total, timeline.total(snapshot, everything, before))
    now, then = (breakdown.topics(snapshot, everything, each) for each in (period, before))
    topics = {key: Comparison(now.get(key, Tally()), then.get(key, Tally())) for key in now | then}
    watched, watched_before = (_watched(snapshot, watch, each) for each in (period, before))
    comparable = overall.before.posts and min(watched, watched_before) >= _LEAST_WATCHED
    alerts = alert_pages.incidents(snapshot, selection, _MOST_ALERTS)
    models = figures.models(snapshot, replace(selection, start=before.start), daily=period.in_days)
    worst = breakdown.worst(snapshot, everything, period, line.total)
    zone = ZoneInfo(watch.timezone)
    return templates.get_template("brief.html").render(
        watch=watch,
        period=period,
        overall=overall,
        topics=topics,
        watched=watched,
        watched_before=watched_before,
        growth=watched / watched_before if comparable else None,
        models=list(dict.fromkeys(model for _, model in models)),
        chart=Chart(line, [alert for alert in alerts if alert.kind == "surge"]),
        worst=worst,
        compared={"topic": topics} | _worst_before(snapshot, everything, period, worst),
        chronic=[alert for alert in alerts if alert.kind == "chronic"],
        surges=[alert for alert in alerts if alert.kind == "surge"],
        listed=_LISTED_ALERTS,
        urgent=figures.urgent_posts(snapshot, selection),
        quotes=_quotes(snapshot, selection, now),
        undated=_undated(snapshot, everything) if watch.has_undated else None,
        thin=THIN,
        local=lambda moment: written(moment.astimezone(zone)),
        made=written(datetime.now(zone)),
    )


def _worst_before(
    snapshot: Snapshot, everything: Selection, period: Period, worst: breakdown.Worst
) -> dict[str, dict[str, Comparison]]:
    """The period's worst trains, regions and so on, against their figures before."""
    if worst.since or not period.in_days:
        return {}
    before, compared = timeline.within(everything, period.before()), {}
    for kind, rows in worst.tables.items():
        then = figures.totals(snapshot, before, kind, len(rows), keys=list(rows))
        compared[kind] = {key: Comparison(now, then.get(key, Tally())) for key, now in rows.items()}
    return compared


def _watched(snapshot: Snapshot, watch: WatchState, period: Period) -> float:
    """The share of the period after the first post, before the newest, and outside any gap."""
    if not (watch.first_hour and watch.last_hour):
        return 0
    reached = max(period.start, watch.first_hour)
    end = min(period.end, later(watch.last_hour, HOUR))
    seconds = 0.0
    gaps = figures.gaps(snapshot, timeline.within(Selection(watch.name), period))
    for gap_start, gap_end in sorted([*gaps, (end, end)]):
        seconds += max((min(gap_start, end) - reached).total_seconds(), 0)
        reached = max(reached, gap_end)
    return min(seconds / period.length.total_seconds(), 1)


def _undated(snapshot: Snapshot, everything: Selection) -> dict[str, object]:
    selection = replace(everything, dated=False, undated=True)
    tallies, _ = figures.recount(snapshot, replace(selection, counted=None))
    topics = tallies.get("topic", {})
    return {
        "total": sum(tallies.get("all", {}).values(), Tally()),
        "topics": {key: Comparison(tally, Tally()) for key, tally in topics.items()},
        "worst": breakdown.Worst.of(tallies),
        "quotes": _quotes(snapshot, selection, topics),
    }


def _quotes(
    snapshot: Snapshot, selection: Selection, topics: dict[str, Tally]
) -> dict[str | None, list[str]]:
    """Masked negative posts on each of the worst topics, or on anything if there are no topics."""
    quotes: dict[str | None, list[str]] = {}
    used: set[str] = set()
    worst: list[str | None] = [key for key, tally in topics.items() if tally.negative]
    for topic in worst[:_QUOTED_TOPICS] or [None]:
        found = search.find(
            snapshot, replace(selection, topic=topic, sentiment="negative"), _CANDIDATES
        )
        texts = dict.fromkeys(post.text for post in sorted(found.posts, key=_unfitness))
        chosen = [text for text in texts if text not in used][:_QUOTES]
        used.update(chosen)
        if chosen:
            # Cut only once masked, since half a phone number would no longer be recognised.
            quotes[topic] = [_cut(figures.masked(snapshot, selection.watch, t)) for t in chosen]
    return quotes


def _unfitness(post: StoredPost) -> tuple[bool, int, int]:
    """A good quote is a complaint about one thing, in a sentence or two."""
    return post.intent != "complaint", len(post.topics), abs(len(post.text.split()) - _IDEAL_WORDS)


def _cut(text: str) -> str:
    return text if len(text) <= _QUOTE_CHARACTERS else f"{text[:_QUOTE_CHARACTERS].rstrip()}…"
