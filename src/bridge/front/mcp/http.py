"""Streamable HTTP, for clients on this machine that hold the token."""

import hmac
import re
import socket
from typing import Any

import uvicorn
from mcp.server import Server
from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send

from bridge.base import limits
from bridge.base.errors import UsageError

_LOOPBACK = r"(127\.0\.0\.1|localhost|\[::1\])(:\d+)?"


def listen(port: int) -> socket.socket:
    try:
        listener = socket.create_server(("127.0.0.1", port))
    except (OSError, OverflowError) as error:
        raise UsageError(f"cannot listen on port {port} ({error}): choose another with --port") from error
    # Connections inherit this. Without it each reply waits 40 ms for the client to acknowledge its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def serve_http(server: Server[Any], listener: socket.socket, token: str) -> None:
    app = _Guard(server.streamable_http_app(max_request_body_size=limits.REQUEST_BYTES), token)
    config = uvicorn.Config(app, log_level="warning", ws="none", timeout_graceful_shutdown=2)
    uvicorn.Server(config).run([listener])


class _Guard:
    """Keeps out web pages, which can reach loopback through a browser, and the machine's other users."""

    def __init__(self, app: ASGIApp, token: str) -> None:
        self._app = app
        self._token = token.encode()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        refusal = self._refusal(Headers(scope=scope)) if scope["type"] == "http" else None
        await (refusal or self._app)(scope, receive, send)

    def _refusal(self, headers: Headers) -> Response | None:
        if not re.fullmatch(_LOOPBACK, headers.get("host", "").lower()):
            return PlainTextResponse("The Host must be 127.0.0.1 or localhost.", 403)
        if not all(re.fullmatch(f"http://{_LOOPBACK}", origin.lower()) for origin in headers.getlist("origin")):
            return PlainTextResponse("Requests from other origins are not served.", 403)
        scheme, _, token = headers.get("authorization", "").partition(" ")
        if scheme.lower() != "bearer" or not hmac.compare_digest(token.strip().encode("latin-1"), self._token):
            advice = "Send `Authorization: Bearer TOKEN`, with the token that `codebridge mcp --http` was started with."
            return PlainTextResponse(advice, 401, {"WWW-Authenticate": "Bearer"})
        return None
