"""Search, and the export of what it finds."""

import re

from fastapi import APIRouter, Request
from fastapi.responses import HTMLResponse, StreamingResponse

from db import search, search_terms
from monitor import export
from monitor.dashboard.site import ThisSite
from monitor.dashboard.view import viewing

router = APIRouter()
_POSTS_A_PAGE = 30
_MEDIA_TYPES = {"csv": "text/csv", "jsonl": "application/jsonl"}


@router.get("/search")
def search_posts(site: ThisSite, request: Request) -> HTMLResponse:
    with viewing(site, request, "all") as view:
        selection = view.selection(with_search=True)
        found = search.find(view.reading, selection, _POSTS_A_PAGE, view.position("after"))
        return view.page("search.html", found=found, marker=search_terms.marker(selection.query))


@router.get("/export.{style}")
def export_posts(site: ThisSite, request: Request, style: export.Style) -> StreamingResponse:
    with viewing(site, request, "all") as view:
        selection, masked = view.selection(with_search=True), view.given.get("unmasked") != "1"
    name = re.sub(
        r"[^A-Za-z0-9]+", "-", f"trackside {selection.watch}{'' if masked else ' unmasked'}"
    )
    return StreamingResponse(
        export.chunks(site.database, selection, style, masked=masked),
        media_type=_MEDIA_TYPES[style],
        headers={"Content-Disposition": f'attachment; filename="{name}.{style}"'},
    )
