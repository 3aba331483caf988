"""Middleware for every route: access, size limits, security headers and the language."""

from typing import Protocol

from fastapi import HTTPException, Request
from fastapi.responses import JSONResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from wenheng.core.messages import speaking, tr
from wenheng.web.language import asked_language

_POLICY = (
    b"default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    b"connect-src 'self'; form-action 'self'; frame-src 'self'; base-uri 'none'; "
    b"frame-ancestors 'none'; require-trusted-types-for 'script'"
)
_HEADERS = (
    (b"content-security-policy", _POLICY),
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"same-origin"),
    (b"cross-origin-resource-policy", b"same-origin"),
    (b"cache-control", b"no-store"),
)


class Access(Protocol):
    """Who may call, and how much they may send."""

    def refuse(self, request: Request) -> Response | None: ...

    def byte_limit(self, request: Request) -> int: ...


class Guard:
    """Refuses before the body is read, so an unauthorised or oversized request costs nothing."""

    def __init__(self, app: ASGIApp, access: Access) -> None:
        self._app, self._access = app, access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return
        request = Request(scope)
        limit = self._access.byte_limit(request)
        received = 0

        async def receive_within_limit() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > limit:  # A chunked body states no length.
                raise HTTPException(413, _over(limit))
            return message

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                own = dict(message["headers"])  # A report brings a policy of its own.
                message["headers"] += [header for header in _HEADERS if header[0] not in own]
            await send(message)

        with speaking(asked_language(request)):
            answer = self._access.refuse(request) or _refuse_body(request, limit) or self._app
            await answer(scope, receive_within_limit, send_with_headers)


def is_cross_site(request: Request) -> bool:
    """By what the browser says. Over plain HTTP to another machine, it sends only the origin."""
    if site := request.headers.get("sec-fetch-site"):
        return site not in ("same-origin", "none")
    origin = request.headers.get("origin")
    return origin is not None and origin.partition("://")[2] != request.headers.get("host")


def _refuse_body(request: Request, limit: int) -> Response | None:
    if request.headers.get("content-encoding", "identity").lower() != "identity":
        return refusal(415, tr("compressed requests are not accepted; send the body as it is"))
    if int(request.headers.get("content-length", 0)) > limit:
        return refusal(413, _over(limit))
    return None


def _over(limit: int) -> str:
    return tr("the request is over the limit of {limit:,} bytes; send it in parts", limit=limit)


def refusal(status: int, detail: str) -> Response:
    return JSONResponse({"detail": detail}, status)
