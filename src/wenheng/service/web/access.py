"""Who may call the service: the token's holder, and a page that has logged in."""

from fastapi import Request
from fastapi.responses import RedirectResponse, Response

from wenheng.core.messages import tr
from wenheng.service import limits
from wenheng.service.web.sessions import Sessions
from wenheng.web.guard import is_cross_site, refusal

PUBLIC_PATHS = frozenset({"/health", "/login", "/static/base.css", "/static/icon.svg"})


class TokenAccess:
    def __init__(self, sessions: Sessions) -> None:
        self._sessions = sessions

    def byte_limit(self, request: Request) -> int:
        return limits.LOGIN_BYTES if request.scope["path"] in PUBLIC_PATHS else limits.REQUEST_BYTES

    def refuse(self, request: Request) -> Response | None:
        headers, path = request.headers, request.scope["path"]
        scheme, _, token = headers.get("authorization", "").partition(" ")
        if scheme.lower() == "bearer" and self._sessions.is_token(token):
            return None
        reading = request.method in ("GET", "HEAD")
        if not reading and is_cross_site(request):
            return refusal(403, tr("requests from other sites are refused"))
        if path in PUBLIC_PATHS:
            return None
        session = request.cookies.get(self._sessions.cookie_name)
        if session and self._sessions.is_open(session):
            if reading or self._sessions.is_csrf_token(session, headers.get("x-csrf-token", "")):
                return None
            return refusal(403, tr("the page's X-CSRF-Token is missing or stale; reload the page"))
        if reading and "text/html" in headers.get("accept", ""):
            return RedirectResponse("/login", 303)
        answer = refusal(401, tr("send the service's token as 'Authorization: Bearer TOKEN'"))
        answer.headers["WWW-Authenticate"] = "Bearer"
        return answer
