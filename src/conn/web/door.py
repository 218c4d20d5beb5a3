"""Who gets in. The console carries the owner's authority, and any web page can reach loopback."""

import asyncio
import base64
import hashlib
import secrets
import time
from typing import NamedTuple

from aiohttp import hdrs, web
from aiohttp.typedefs import Handler

LINK_SECONDS = 600
COOKIE = "conn"

# The bare address gets no cookie, and must not give the path away. The page has left that in the
# browser's storage, which unlike a cookie is kept apart for each port.
_FIND_PATH = (
    'const path = localStorage.getItem("path");'
    "if (path && path !== location.pathname) location.replace(`${origin}/${path.slice(1)}`);"
)
_FIND_PATH_HASH = base64.b64encode(hashlib.sha256(_FIND_PATH.encode()).digest()).decode()
_POLICY = (
    f"default-src 'none'; script-src 'self' 'sha256-{_FIND_PATH_HASH}'; style-src 'self';"
    " img-src 'self'; connect-src {socket};"
    " base-uri 'none'; form-action 'none'; frame-ancestors 'none';"
    " require-trusted-types-for 'script'"
)
_HEADERS = {
    "X-Frame-Options": "DENY",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}
_WAY_IN = "For a new link, run `conn web`, or press Ctrl-] then w in a session."
_NOT_LET_IN = f"This browser has not been let in to the console. {_WAY_IN}"
_PAGE_START = (
    '<!doctype html><meta charset="utf-8"><meta name="color-scheme" content="light dark">'
    "<title>Conn</title>"
)


class Link(NamedTuple):
    url: str
    expires: float
    used: asyncio.Event


def forwarding_page(url: str) -> str:
    return (
        f'{_PAGE_START}<link rel="icon" href="icon.svg">'
        f'<meta http-equiv="refresh" content="0; url={url}">'
    )


class Door:
    def __init__(self, address: str, port: int) -> None:
        self._host = f"{address}:{port}"
        self._origin = f"http://{self._host}"
        # Cookies know nothing of ports. Only its path keeps ours from other servers on loopback.
        self.path = f"/{secrets.token_hex(8)}/"
        self._links: dict[str, Link] = {}
        self._cookie = secrets.token_urlsafe(32)

    def new_link(self) -> Link:
        key = secrets.token_urlsafe(24)
        url = f"{self._origin}{self.path}?key={key}"
        link = self._links[key] = Link(url, time.monotonic() + LINK_SECONDS, asyncio.Event())
        return link

    @web.middleware
    async def guard(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        if request.headers.get(hdrs.HOST) != self._host:
            advice = "Over ssh, forward the same port number."
            return _refusal(f"The console answers only at {self._origin}. {advice}")
        # Browsers leave the origin out of a plain GET, but never out of a WebSocket's.
        assumed = None if hdrs.UPGRADE in request.headers else self._origin
        if request.headers.get(hdrs.ORIGIN, assumed) != self._origin:
            return _refusal("The console answers only its own page.")
        cookie = request.cookies.get(COOKIE, "")
        known = cookie.isascii() and secrets.compare_digest(cookie, self._cookie)
        if "key" in request.query and (request.method, request.path) == ("GET", self.path):
            if self.redeem(request.query["key"]) or known:
                return self._welcome()
            return _refusal(f"This link has been used, or is too old. {_WAY_IN}")
        if not request.path.startswith(self.path):
            return _way_to_the_page(request)
        if not known:
            return _refusal(_NOT_LET_IN)
        return await handler(request)

    async def add_headers(self, _: web.Request, response: web.StreamResponse) -> None:
        response.headers.update(_HEADERS)
        response.headers["Content-Security-Policy"] = _POLICY.format(socket=f"ws://{self._host}")

    def redeem(self, key: str) -> bool:
        link = self._links.pop(key, None)
        if link is None or time.monotonic() > link.expires:
            return False
        link.used.set()
        return True

    def _welcome(self) -> web.Response:
        # After a redirect the visit would still count as cross-site, and carry no strict cookie.
        response = web.Response(text=forwarding_page(self.path), content_type="text/html")
        response.set_cookie(COOKIE, self._cookie, path=self.path, httponly=True, samesite="Strict")
        return response


def _way_to_the_page(request: web.Request) -> web.Response:
    """Only an address that the person gave leads on, so another site cannot raise the console."""
    if request.headers.get("Sec-Fetch-Site") != "none":
        return _refusal(f"The console is not at this address. {_WAY_IN}")
    page = f"{_PAGE_START}<script>{_FIND_PATH}</script><p>{_NOT_LET_IN}"
    return web.Response(status=403, text=page, content_type="text/html")


def _refusal(why: str) -> web.Response:
    return web.Response(status=403, text=f"{why}\n")
