"""Keeping other sites out.

Any page in the user's browser can send requests to a local port. A foreign `Origin` gives such a page away, and a
foreign `Host` gives away one that has pointed its own name at this machine.
"""

import ipaddress
import re

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_EVERY_INTERFACE = ("0.0.0.0", "::")
_HOST = re.compile(r"(?:\[([0-9a-f:]+)\]|([\w.-]+))(?::\d+)?")
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-cache",
}


class Guard:
    """Middleware for a server that listens on `host`."""

    def __init__(self, app: ASGIApp, host: str) -> None:
        self._app, self._host = app, host.lower()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        refusal = self._refusal(Headers(scope=scope)) if scope["type"] == "http" else None
        await (JSONResponse({"error": refusal}, 403) if refusal else self._app)(scope, receive, send_with_headers)

    def _refusal(self, headers: Headers) -> str | None:
        host = headers.get("host", "").lower()
        if not (match := _HOST.fullmatch(host)) or not self._is_ours(match[1] or match[2]):
            return "this server does not answer to that Host"
        if headers.get("origin", f"http://{host}").lower() != f"http://{host}":
            return "this server does not answer pages of another Origin"
        return None

    def _is_ours(self, name: str) -> bool:
        if name in (*_LOOPBACK, self._host):
            return True
        try:  # No other site can take a number for its name.
            return self._host in _EVERY_INTERFACE and bool(ipaddress.ip_address(name))
        except ValueError:
            return False
