"""The overview, the list of alerts, and the brief."""

from functools import lru_cache

from fastapi import APIRouter, HTTPException, Request
from fastapi.responses import HTMLResponse, RedirectResponse, Response

from db import alert_pages, figures, search
from db.alert_pages import Alert
from db.figures import Tally
from db.reading import snapshot
from db.selection import LABEL_FILTERS, Selection
from monitor import breakdown, brief, timeline
from monitor.chart import Chart
from monitor.dashboard.site import ThisSite
from monitor.dashboard.view import View, viewing
from monitor.periods import Period
from monitor.words import Term, standing_out

router = APIRouter()
_MOST_ALERTS = 200
# Finding words takes a tenth of a millisecond a post.
_SAMPLED_POSTS = 240
_LARGEST_ID = 2**63 - 1


@router.get("/")
def overview(site: ThisSite, request: Request) -> HTMLResponse:
    with viewing(site, request) as view:
        if view.period_name == "undated":
            return _undated(view)
        reading, selection, period = view.reading, view.selection(), view.whole_hours()
        line = timeline.read(reading, view.watch, selection, period)
        dated = timeline.within(selection, period)
        alerts = alert_pages.incidents(reading, dated, _MOST_ALERTS)
        return view.page(
            "overview.html",
            period=period,
            total=line.total,
            before=timeline.total(reading, selection, period.before()),
            urgent=figures.urgent_posts(reading, dated),
            chart=Chart(line, [alert for alert in alerts if alert.kind != "chronic"]),
            alerts=alerts,
            topics=breakdown.topics(reading, selection, period),
            worst=breakdown.worst(reading, selection, period, line.total),
            words=_rising_words(view, selection, line),
        )


def _undated(view: View) -> HTMLResponse:
    tallies, _ = figures.recount(view.reading, view.selection())
    return view.page(
        "overview.html",
        period=None,
        urgent=figures.urgent_posts(view.reading, view.selection()),
        total=sum(tallies.get("all", {}).values(), Tally()),
        before=Tally(),
        topics=tallies.get("topic", {}),
        worst=breakdown.Worst.of(tallies),
    )


def _rising_words(
    view: View, selection: Selection, line: timeline.Timeline
) -> tuple[list[Term], Period | None]:
    """Against the period before or, where that is empty, the second half against the first.

    The period that they rose in is None if there was nothing at all to compare with.
    """

    def sample(period: Period) -> tuple[str, ...]:
        texts = figures.texts(view.reading, selection, period.start, period.end, _SAMPLED_POSTS)
        return tuple(texts)

    period = view.period
    before = sample(period.before())
    filled = [bucket.period for bucket in line.buckets if bucket.tally.posts]
    if not before and len(filled) > 1:
        period = Period(filled[len(filled) // 2].start, filled[-1].end)
        before = sample(Period(filled[0].start, period.start))
    return _standing_out(sample(period), before), period if before else None


@lru_cache(maxsize=16)
def _standing_out(texts: tuple[str, ...], before: tuple[str, ...]) -> list[Term]:
    return standing_out(texts, before, most=12, least=3)


@router.get("/alerts")
def alerts(site: ThisSite, request: Request) -> HTMLResponse:
    with viewing(site, request) as view:
        found = alert_pages.incidents(view.reading, view.selection(), _MOST_ALERTS)
        return view.page("alerts.html", alerts=found, is_cut=len(found) == _MOST_ALERTS)


@router.get("/alerts/{alert_id}")
def alert(site: ThisSite, alert_id: int) -> Response:
    with snapshot(site.database) as reading:
        found = alert_pages.alert(reading, alert_id) if 0 < alert_id <= _LARGEST_ID else None
        if found is None:
            raise HTTPException(404, "This alert is gone. Its posts may have been erased.")
        view = View(site, reading, "/alerts", {"watch": found.watch}, "7d")
        keys = alert_pages.sample_keys(reading, alert_id)
        if found.kind == "urgent" and keys:
            source, post_id = keys[0]
            return RedirectResponse(view.link("/case", source=source, id=post_id), 303)
        posts = search.by_key(reading, found.watch, keys)
        return view.page("alert.html", alert=found, posts=posts, all_posts=_all_posts(view, found))


def _all_posts(view: View, alert: Alert) -> str:
    subject = {alert.dimension: alert.key} if alert.dimension in LABEL_FILTERS else {}
    filters = {"from": alert.started_at, "to": alert.ended_at, "topic": alert.topic} | subject
    return view.link("/search", counted=1, sentiment="negative", **filters)


@router.get("/brief")
def written_brief(site: ThisSite, request: Request) -> HTMLResponse:
    with viewing(site, request) as view:
        period = view.whole_hours()
        return HTMLResponse(brief.render(view.reading, site.templates, view.watch, period))
