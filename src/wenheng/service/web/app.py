"""Puts the routes, the guard and the answers to errors together."""

import sqlite3
from pathlib import Path

from fastapi import Depends, FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.security import HTTPBearer
from fastapi.staticfiles import StaticFiles
from pydantic import ValidationError

from wenheng import __version__
from wenheng.core.errors import WenhengError
from wenheng.service.core import Service
from wenheng.service.errors import NotFoundError, TooLargeError
from wenheng.service.web import pages
from wenheng.service.web.api import feeds, items, review, status, subscriptions, tools
from wenheng.service.web.guard import Guard
from wenheng.service.web.sessions import Sessions
from wenheng.service.worker import log

_STATUSES = {NotFoundError: 404, TooLargeError: 413}
_FAULTS_SHOWN = 5


def create_app(service: Service) -> FastAPI:
    # FastAPI's own documentation pages load their code from a CDN.
    app = FastAPI(
        title="wenheng",
        version=__version__,
        description="Classify a stream, push what matters, learn from the reviewer.",
        docs_url=None,
        redoc_url=None,
    )
    app.state.service = service
    app.state.sessions = Sessions(service.database, service.token)
    # This only describes the token in OpenAPI. The guard checks it.
    bearer = Depends(HTTPBearer(auto_error=False))
    for module in (items, tools, review, subscriptions, feeds, status):
        app.include_router(module.router, prefix="/api", dependencies=[bearer])
    app.include_router(pages.router)
    app.mount("/static", StaticFiles(directory=Path(__file__).with_name("static")))
    app.add_middleware(Guard, sessions=app.state.sessions)
    app.exception_handler(WenhengError)(_refused)
    app.exception_handler(RequestValidationError)(_invalid)
    app.exception_handler(ValidationError)(_invalid)
    app.exception_handler(sqlite3.OperationalError)(_unavailable)
    return app


async def _refused(request: Request, error: WenhengError) -> JSONResponse:
    return JSONResponse({"detail": str(error)}, _STATUSES.get(type(error), 422))


async def _invalid(request: Request, error: RequestValidationError) -> JSONResponse:
    """Names each fault and its place. FastAPI's answer repeats the input, which may be a secret."""
    if isinstance(getattr(error, "body", None), bytes):
        return JSONResponse({"detail": "send JSON with 'Content-Type: application/json'"}, 415)
    faults = []
    for fault in error.errors()[:_FAULTS_SHOWN]:
        steps = (f"[{step}]" if isinstance(step, int) else f".{step}" for step in fault["loc"])
        place = "".join(steps).removeprefix(".").removeprefix("body.") or "body"
        faults.append(f"{place}: {fault['msg'].removeprefix('Value error, ')}")
    return JSONResponse({"detail": "; ".join(faults)}, 422)


async def _unavailable(request: Request, error: sqlite3.OperationalError) -> JSONResponse:
    log.error("the database failed: %s", error)
    return JSONResponse({"detail": f"the database failed ({error}); send the request again"}, 503)
