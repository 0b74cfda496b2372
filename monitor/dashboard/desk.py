"""The desk: cases to acknowledge and resolve, and labels to correct."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated

from fastapi import APIRouter, Form, HTTPException, Request
from fastapi.responses import HTMLResponse, RedirectResponse

from classifier.domains import INTENT, SENTIMENT
from db import corrections, desk, search
from db.reading import snapshot
from db.search import Key, Position, StoredPost
from db.selection import Selection
from monitor.dashboard import cases
from monitor.dashboard.cases import Case
from monitor.dashboard.sign_in import back_to
from monitor.dashboard.site import ThisSite
from monitor.dashboard.view import View, from_json, viewing

router = APIRouter()
_POSTS_A_PAGE = 20
_LONGEST_NOTE = 1_000
_GONE = "This post is no longer stored. It may have been erased."

Field = Annotated[str, Form()]
Name = Annotated[str, Form(pattern=r"^[^\x00]+$")]


@router.get("/desk")
def open_cases(site: ThisSite, request: Request) -> HTMLResponse:
    with viewing(site, request) as view:
        selection = view.selection()
        times = desk.response_times(view.reading, view.watch.name)
        if view.given.get("show") == "resolved":
            posts = desk.last_resolved(view.reading, selection, 2 * _POSTS_A_PAGE)
            resolved = [case for case in _cases(view, posts) if case.state == "resolved"]
            return view.page("desk.html", times=times, resolved=resolved)
        # A call for help stays in sight whatever the period.
        any_time = replace(selection, start=None, end=None, dated=True, undated=True)
        urgent = _queue(view, replace(any_time, waiting="urgent"), "urgent_after")
        complaints = _queue(view, replace(selection, waiting="complaints"), "after")
        return view.page(
            "desk.html", times=times, resolved=None, urgent=urgent, complaints=complaints
        )


def _queue(view: View, selection: Selection, page: str) -> tuple[list[Case], Position | None]:
    after = view.position(page)
    found = search.find(view.reading, selection, _POSTS_A_PAGE, after)
    urgent = selection.waiting == "urgent"

    def was_on_an_earlier_page(post: StoredPost) -> bool:
        return (
            after is not None
            and cases.order(post.position) >= cases.order(after)
            and post.urgent == urgent
            and selection.topic in (None, *post.topics)
            and selection.lang in (None, post.lang)
            and not (selection.end and post.posted_at and post.posted_at >= selection.end)
        )

    return [
        case
        for case in _cases(view, found.posts)
        if case.is_urgent == urgent and not any(map(was_on_an_earlier_page, case.waiting))
    ], found.more


def _cases(view: View, posts: Sequence[StoredPost]) -> list[Case]:
    """Each once, in the order of these posts."""
    case_of = cases.group(desk.around(view.reading, view.watch.name, posts) if posts else [])
    return list({id(case_of[post.key]): case_of[post.key] for post in posts}.values())


@router.get("/case")
def one_case(site: ThisSite, request: Request) -> HTMLResponse:
    with viewing(site, request) as view:
        key = view.given.get("source", ""), view.given.get("id", "")
        if not (posts := search.by_key(view.reading, view.watch.name, [key])):
            raise HTTPException(404, _GONE)
        return view.page("case.html", case=_cases(view, posts)[0])


@router.post("/desk/handle")
def handle(
    site: ThisSite,
    request: Request,
    watch: Name,
    posts: Field,
    action: Annotated[desk.Action, Form()],
    note: Annotated[str, Form(max_length=_LONGEST_NOTE)] = "",
) -> RedirectResponse:
    """The form lists the posts that were on screen, so a follow-up nobody saw stays open."""
    keys = from_json(posts, list[Key])
    if not desk.handle(site.database, watch, keys, action, note.replace("\0", "").strip()):
        raise HTTPException(404, _GONE)
    return back_to(request)


@router.post("/posts/correct")
def correct(
    site: ThisSite, request: Request, watch: Name, source: Name, post_id: Name, label: Field
) -> RedirectResponse:
    """`label` is such as `sentiment:neutral`, `urgent:no`, `add:water` or `remove:water`."""
    with snapshot(site.database) as reading:
        view = View(site, reading, "/desk", {"watch": watch}, "all")
        posts = search.by_key(reading, watch, [(source, post_id)])
    if not posts:
        raise HTTPException(404, _GONE)
    post = site.database, watch, source, post_id
    match label.split(":", 1):
        case ["sentiment", value] if value in SENTIMENT.classes:
            corrections.correct(*post, sentiment=value)
        case ["intent", value] if value in INTENT.classes:
            corrections.correct(*post, intent=value)
        case ["urgent", "yes" | "no" as value]:
            corrections.correct(*post, urgent=value == "yes")
        case ["add", value] if value in view.topics:
            corrections.correct(*post, topics=[*posts[0].topics, value])
        case ["remove", value]:
            corrections.correct(*post, topics=[t for t in posts[0].topics if t != value])
        case _:
            raise HTTPException(400, "There is no such label. Reload the page and try again.")
    return back_to(request)
