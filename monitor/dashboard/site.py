"""What every page needs from the process that serves it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, Request
from fastapi.responses import HTMLResponse
from jinja2 import Environment

from db.connection import Database
from monitor.dashboard.access import Access
from stream.errors import UnavailableError
from stream.watch import Watch


@dataclass
class Site:
    access: Access
    templates: Environment
    watches: Mapping[str, Watch]
    # None leaves the choice to what is stored.
    first_watch: str | None
    is_demo: bool
    # Pages are served while this is still being opened, so that they can say so.
    opened: Database | None = None

    @property
    def database(self) -> Database:
        if self.opened is None:
            raise UnavailableError("The database is not open yet.")
        return self.opened

    def page(self, template: str, status: int = 200, **values: object) -> HTMLResponse:
        html = self.templates.get_template(template).render(is_demo=self.is_demo, **values)
        return HTMLResponse(html, status)

    def notice(self, status: int, heading: str, advice: str) -> HTMLResponse:
        return self.page("notice.html", status, heading=heading, advice=advice, code=status)


async def _site(request: Request) -> Site:
    site: Site = request.app.state.site
    return site


ThisSite = Annotated[Site, Depends(_site)]
