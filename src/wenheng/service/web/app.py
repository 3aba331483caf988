"""Puts the service's routes into the web frame."""

import sqlite3

from fastapi import Depends, FastAPI, Request
from fastapi.responses import JSONResponse
from fastapi.security import HTTPBearer

from wenheng.service.core import Service
from wenheng.service.web import pages
from wenheng.service.web.access import TokenAccess
from wenheng.service.web.api import feeds, items, review, status, subscriptions, tools
from wenheng.service.web.sessions import Sessions
from wenheng.service.worker import log
from wenheng.web.frame import create_frame


def create_app(service: Service) -> FastAPI:
    sessions = Sessions(service.database, service.token)
    app = create_frame(
        "wenheng.service.web",
        TokenAccess(sessions),
        description="Classify a stream, push what matters, learn from the reviewer.",
    )
    app.state.service, app.state.sessions = service, sessions
    # This only describes the token in OpenAPI. The guard checks it.
    bearer = Depends(HTTPBearer(auto_error=False))
    for module in (items, tools, review, subscriptions, feeds, status):
        app.include_router(module.router, prefix="/api", dependencies=[bearer])
    app.include_router(pages.router)
    app.exception_handler(sqlite3.OperationalError)(_unavailable)
    return app


async def _unavailable(request: Request, error: sqlite3.OperationalError) -> JSONResponse:
    log.error("the database failed: %s", error)
    return JSONResponse({"detail": f"the database failed ({error}); send the request again"}, 503)
