"""The pages: the reviewer's, the login, and the API's documentation."""

from typing import Annotated, Any

from fastapi import APIRouter, Form, Request
from fastapi.responses import HTMLResponse, RedirectResponse, Response

from wenheng.core.templates import load_templates
from wenheng.service.web.sessions import SESSION_SECONDS, Sessions

router = APIRouter()
_templates = load_templates("wenheng.service.web", "wenheng.web")


@router.get("/health", tags=["status"])
async def health() -> dict[str, str]:
    """Answers without the token."""
    return {"status": "ok"}


@router.get("/", include_in_schema=False)
def review_page(request: Request) -> Response:
    sessions: Sessions = request.app.state.sessions
    return _page("index", csrf=sessions.csrf_token(request.cookies.get(sessions.cookie_name, "")))


@router.get("/login", include_in_schema=False)
def login_page() -> Response:
    return _page("login", refused=False)


@router.post("/login", include_in_schema=False)
def log_in(request: Request, token: Annotated[str, Form()] = "") -> Response:
    sessions: Sessions = request.app.state.sessions
    if not sessions.is_token(token):
        return _page("login", 401, refused=True)
    response = RedirectResponse("/", 303)
    response.set_cookie(
        sessions.cookie_name,
        sessions.open(),
        SESSION_SECONDS,
        secure=request.url.scheme == "https",
        httponly=True,
        samesite="strict",
    )
    return response


@router.post("/logout", include_in_schema=False)
def log_out(request: Request) -> Response:
    sessions: Sessions = request.app.state.sessions
    sessions.close(request.cookies.get(sessions.cookie_name, ""))
    response = Response(status_code=204)
    response.delete_cookie(sessions.cookie_name)
    return response


@router.get("/docs", include_in_schema=False)
def api_page(request: Request) -> Response:
    return _page("docs", api=request.app.openapi())


def _page(name: str, status: int = 200, **values: Any) -> Response:
    return HTMLResponse(_templates.get_template(f"{name}.html").render(values), status)
