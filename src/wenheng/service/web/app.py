"""Puts the service's routes into the web frame."""

import sqlite3

from fastapi import Depends, FastAPI, Request
from fastapi.responses import Response
from fastapi.security import HTTPBearer

from wenheng.core.errors import DamagedFileError
from wenheng.core.messages import tr
from wenheng.service.core import Service
from wenheng.service.errors import ConflictError
from wenheng.service.web import pages
from wenheng.service.web.access import TokenAccess
from wenheng.service.web.api import (
    feeds,
    items,
    matches,
    review,
    status,
    subscriptions,
    tools,
    topics,
    uploads,
)
from wenheng.service.web.sessions import Sessions
from wenheng.service.worker import log
from wenheng.web.frame import create_frame
from wenheng.web.guard import refusal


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
    for module in (items, matches, uploads, tools, review, subscriptions, feeds, topics, status):
        app.include_router(module.router, prefix="/api", dependencies=[bearer])
    app.include_router(pages.router)
    app.exception_handler(sqlite3.OperationalError)(_unavailable)
    app.exception_handler(DamagedFileError)(_damaged)
    app.exception_handler(ConflictError)(_conflict)
    return app


async def _unavailable(request: Request, error: sqlite3.OperationalError) -> Response:
    problem = tr("the database failed ({reason}); send the request again", reason=error)
    log.error(problem)
    return refusal(503, problem)


async def _damaged(request: Request, error: DamagedFileError) -> Response:
    log.error("%s", error)
    return refusal(503, str(error))


async def _conflict(request: Request, error: ConflictError) -> Response:
    return refusal(409, str(error))
