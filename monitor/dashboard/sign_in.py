"""Signing in and out, and the way back to a page."""

import re
from typing import Annotated
from urllib.parse import urlencode

from fastapi import APIRouter, Form, Request
from fastapi.responses import HTMLResponse, RedirectResponse, Response

from monitor.dashboard.access import SESSION_SECONDS
from monitor.dashboard.site import ThisSite

PATH = "/sign-in"
router = APIRouter()
# To a browser, `//host` and `/\host` are other sites.
_OUR_PAGE = re.compile(r"/(?![/\\])[!-~]*")


def ask(request: Request) -> RedirectResponse:
    """To the sign-in page, and from there to the page that was wanted."""
    wanted = f"{request.url.path}?{request.url.query}".rstrip("?")
    then = f"?{urlencode({'next': wanted})}" if request.method == "GET" and wanted != "/" else ""
    return RedirectResponse(PATH + then, 303)


def back_to(request: Request) -> RedirectResponse:
    """To the page whose form was sent."""
    return _go(re.sub(r"^\w+://[^/]*", "", request.headers.get("referer", "/desk")))


def _go(page: str) -> RedirectResponse:
    return RedirectResponse(page if _OUR_PAGE.fullmatch(page) else "/", 303)


@router.get(PATH)
async def form(site: ThisSite, next: str = "/") -> HTMLResponse:
    return site.page("sign_in.html", next=next, refused=False)


@router.post(PATH)
async def sign_in(
    site: ThisSite,
    request: Request,
    token: Annotated[str, Form()] = "",
    next: Annotated[str, Form()] = "/",
) -> Response:
    if not site.access.is_token(token):
        return site.page("sign_in.html", 401, next=next, refused=True)
    response = _go(next)
    response.set_cookie(
        site.access.cookie,
        site.access.new_session(),
        max_age=SESSION_SECONDS,
        httponly=True,
        # Strict would sign out whoever follows an alert's link from a chat.
        samesite="lax",
        secure=request.headers.get("origin", "").startswith("https:"),
    )
    return response


@router.post("/sign-out")
async def sign_out(site: ThisSite) -> RedirectResponse:
    response = _go(PATH)
    response.delete_cookie(site.access.cookie)
    return response
