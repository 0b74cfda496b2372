"""Puts the pages together, behind the checks that every request passes."""

import logging
import time
import traceback
from collections.abc import Awaitable, Callable

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.staticfiles import StaticFiles
from prometheus_client import Histogram
from starlette.exceptions import HTTPException

from monitor.dashboard import desk, markup, overview, posts, sign_in
from monitor.dashboard.site import Site
from stream.errors import TracksideError, UnavailableError

log = logging.getLogger(__name__)
_LARGEST_FORM = 1 << 20
_PAGE_SECONDS = Histogram("trackside_page_seconds", "Time taken to answer a request.", ["status"])
_HEADINGS = {400: "That cannot be shown", 404: "Not found"}


def build(site: Site) -> FastAPI:
    app = FastAPI(openapi_url=None, redirect_slashes=False)
    app.state.site = site
    for pages in (sign_in, overview, desk, posts):
        app.include_router(pages.router)
    app.mount(
        "/static", StaticFiles(packages=[("monitor.dashboard", "static"), ("monitor", "static")])
    )
    headers = {
        "Content-Security-Policy": (
            f"default-src 'none'; style-src 'self' {markup.style_hash(site.templates)}; "
            "script-src 'self'; img-src 'self'; connect-src 'self'; form-action 'self'; "
            "base-uri 'none'; frame-ancestors 'none'"
        ),
        "Cache-Control": "no-store",
        "Cross-Origin-Opener-Policy": "same-origin",
        "Cross-Origin-Resource-Policy": "same-origin",
        "Referrer-Policy": "same-origin",
        "X-Content-Type-Options": "nosniff",
    }

    @app.middleware("http")
    async def guard(request: Request, answer: Callable[[Request], Awaitable[Response]]) -> Response:
        began = time.perf_counter()
        try:
            response = _refusal(site, request) or await answer(request)
        except Exception as error:
            response = _failure(site, error)
        response.headers.update(headers)
        if request.url.path.startswith("/static/"):
            response.headers["Cache-Control"] = "no-cache"
        _PAGE_SECONDS.labels(response.status_code).observe(time.perf_counter() - began)
        return response

    @app.exception_handler(HTTPException)
    async def refused(_: Request, error: HTTPException) -> Response:
        advice = "There is no such page." if error.detail == "Not Found" else error.detail
        return site.notice(error.status_code, _HEADINGS.get(error.status_code, "Refused"), advice)

    @app.exception_handler(RequestValidationError)
    async def invalid(_: Request, error: RequestValidationError) -> Response:
        first = error.errors()[0]
        return site.notice(400, _HEADINGS[400], f"{first['loc'][-1]}: {first['msg']}.")

    return app


def _refusal(site: Site, request: Request) -> Response | None:
    access = site.access
    if not access.knows_host(request):
        advice = "To use this name for the dashboard, set TRACKSIDE_DASHBOARD_URL to its address."
        return site.notice(421, "Unknown address", advice)
    if request.method not in ("GET", "HEAD"):
        if not access.is_from_our_pages(request):
            return site.notice(403, "Refused", "That form came from another site.")
        length = request.headers.get("content-length", "0")
        if "transfer-encoding" in request.headers or int(length) > _LARGEST_FORM:
            return site.notice(413, "Refused", "A form must state its size, and be under 1 MB.")
    is_public = request.url.path == sign_in.PATH or request.url.path.startswith("/static/")
    if is_public or access.has_session(request) or access.has_bearer(request):
        return None
    return sign_in.ask(request)


def _failure(site: Site, error: Exception) -> Response:
    if isinstance(error, UnavailableError):
        advice = "Nothing is lost. This page tries again by itself every few seconds."
        return site.notice(503, "Waiting for the database", advice)
    # Only our own messages are known to hold no post text.
    cause = error if isinstance(error, TracksideError) else type(error).__name__
    log.error("A page failed: %s\n%s", cause, "".join(traceback.format_tb(error.__traceback__)))
    return site.notice(500, "Something went wrong", "The dashboard's log has the cause.")
