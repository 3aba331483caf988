"""Middleware for every route: authentication, request size limits and security headers."""

from fastapi import HTTPException, Request
from fastapi.responses import JSONResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from wenheng.service import limits
from wenheng.service.web.sessions import Sessions

PUBLIC_PATHS = frozenset({"/health", "/login", "/static/base.css", "/static/icon.svg"})
_POLICY = (
    b"default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    b"connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'; "
    b"require-trusted-types-for 'script'"
)
_HEADERS = (
    (b"content-security-policy", _POLICY),
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"same-origin"),
    (b"cross-origin-resource-policy", b"same-origin"),
    (b"cache-control", b"no-store"),
)


class Guard:
    """Refuses before the body is read, so an unauthorised or oversized request costs nothing."""

    def __init__(self, app: ASGIApp, sessions: Sessions) -> None:
        self._app, self._sessions = app, sessions

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return
        request = Request(scope)
        limit = limits.LOGIN_BYTES if scope["path"] in PUBLIC_PATHS else limits.REQUEST_BYTES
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
                message["headers"] = [*message.get("headers", ()), *_HEADERS]
            await send(message)

        answer = self._refuse_caller(request) or _refuse_body(request, limit) or self._app
        await answer(scope, receive_within_limit, send_with_headers)

    def _refuse_caller(self, request: Request) -> Response | None:
        headers, path = request.headers, request.scope["path"]
        scheme, _, token = headers.get("authorization", "").partition(" ")
        if scheme.lower() == "bearer" and self._sessions.is_token(token):
            return None
        reading = request.method in ("GET", "HEAD")
        if not reading and _is_cross_site(request):
            return _refusal(403, "requests from other sites are refused")
        if path in PUBLIC_PATHS:
            return None
        session = request.cookies.get(self._sessions.cookie_name)
        if session and self._sessions.is_open(session):
            if reading or self._sessions.is_csrf_token(session, headers.get("x-csrf-token", "")):
                return None
            return _refusal(403, "the page's X-CSRF-Token is missing or stale; reload the page")
        if reading and "text/html" in headers.get("accept", ""):
            return RedirectResponse("/login", 303)
        refusal = _refusal(401, "send the service's token as 'Authorization: Bearer TOKEN'")
        refusal.headers["WWW-Authenticate"] = "Bearer"
        return refusal


def _is_cross_site(request: Request) -> bool:
    """By what the browser says. Over plain HTTP to another machine, it sends only the origin."""
    if site := request.headers.get("sec-fetch-site"):
        return site not in ("same-origin", "none")
    origin = request.headers.get("origin")
    return origin is not None and origin.partition("://")[2] != request.headers.get("host")


def _refuse_body(request: Request, limit: int) -> Response | None:
    if request.headers.get("content-encoding", "identity").lower() != "identity":
        return _refusal(415, "compressed requests are not accepted; send the body as it is")
    if int(request.headers.get("content-length", 0)) > limit:
        return _refusal(413, _over(limit))
    return None


def _over(limit: int) -> str:
    return f"the request is over the limit of {limit:,} bytes; send it in parts"


def _refusal(status: int, detail: str) -> Response:
    return JSONResponse({"detail": detail}, status)
