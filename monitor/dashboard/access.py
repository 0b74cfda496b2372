"""Who may use the dashboard: the token, the session that it buys, and the sites we answer."""

import hmac
import secrets
import time
from contextlib import suppress
from dataclasses import dataclass
from ipaddress import ip_address
from pathlib import Path
from tempfile import NamedTemporaryFile
from urllib.parse import urlsplit

from starlette.requests import Request

from stream.errors import TracksideError

SESSION_SECONDS = 14 * 86_400
# Nothing limits the rate of guesses, so the token has to be beyond guessing.
_SHORTEST_TOKEN = 16


def kept_token(home: Path) -> str:
    """Generated on first use, in a file that only its owner can read."""
    file = home / "dashboard.token"
    if not file.exists():
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
        # Linking a finished file lets two commands that start together agree on one token.
        with NamedTemporaryFile("w", dir=home) as draft, suppress(FileExistsError):
            print(secrets.token_urlsafe(24), file=draft, flush=True)
            file.hardlink_to(draft.name)
    return file.read_text().strip()


@dataclass(frozen=True)
class Access:
    token: str
    # The names that browsers may use for us, besides localhost and IP addresses.
    host: str
    public_url: str | None

    def __post_init__(self) -> None:
        if len(self.token) < _SHORTEST_TOKEN:
            raise TracksideError(
                f"The dashboard's token needs at least {_SHORTEST_TOKEN} characters. "
                "Lengthen TRACKSIDE_DASHBOARD_TOKEN, or unset it to have one generated."
            )

    @property
    def cookie(self) -> str:
        """Browsers share cookies between ports, so each installation names its own."""
        return f"trackside-{self._signature('cookie')[:8]}"

    def is_token(self, offered: str) -> bool:
        return hmac.compare_digest(offered.strip().encode(), self.token.encode())

    def new_session(self) -> str:
        until = str(int(time.time()) + SESSION_SECONDS)
        return f"{until}.{self._signature(until)}"

    def has_session(self, request: Request) -> bool:
        until, _, signature = request.cookies.get(self.cookie, "").partition(".")
        is_ours = hmac.compare_digest(signature.encode(), self._signature(until).encode())
        return is_ours and until.isdecimal() and int(until) > time.time()

    def has_bearer(self, request: Request) -> bool:
        scheme, _, offered = request.headers.get("authorization", "").partition(" ")
        return scheme.lower() == "bearer" and self.is_token(offered)

    def knows_host(self, request: Request) -> bool:
        """Another site can point a name of its own at us, and so pass for the same origin."""
        try:
            name = urlsplit(f"//{request.headers.get('host', '')}").hostname or ""
            ours = ("localhost", self.host.lower(), urlsplit(self.public_url or "").hostname)
            return name in ours or bool(ip_address(name))
        except ValueError:
            return False

    def is_from_our_pages(self, request: Request) -> bool:
        """Browsers send one of these headers with every form, and pages cannot forge them."""
        if site := request.headers.get("sec-fetch-site"):
            return site == "same-origin"
        if origin := request.headers.get("origin"):
            ours = (request.headers["host"], urlsplit(self.public_url or "").netloc or None)
            return origin.partition("://")[2] in ours
        return self.cookie not in request.cookies

    def _signature(self, message: str) -> str:
        return hmac.new(self.token.encode(), message.encode(), "sha256").hexdigest()
