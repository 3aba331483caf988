"""A FastAPI application with the guard, the static files and the answers to errors in place."""

import mimetypes
from typing import Any

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles
from pydantic import ValidationError

from wenheng import __version__
from wenheng.core.errors import NotFoundError, TooLargeError, WenhengError
from wenheng.core.foreign_errors import fault_reason
from wenheng.core.messages import tr
from wenheng.web.guard import Access, Guard
from wenheng.web.language import catalogue_script

_STATUSES = {NotFoundError: 404, TooLargeError: 413}
_FAULTS_SHOWN = 5
# Windows' registry may call any of these plain text, which a browser then refuses.
_MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}


def create_frame(package: str, access: Access, **options: Any) -> FastAPI:
    """`/static` serves the `static` folders of `package` and of this one."""
    for suffix, media_type in _MEDIA_TYPES.items():
        mimetypes.add_type(media_type, suffix)
    # FastAPI's own documentation pages load their code from a CDN.
    app = FastAPI(title="wenheng", version=__version__, docs_url=None, redoc_url=None, **options)
    app.get("/static/catalogue.js", include_in_schema=False)(catalogue_script)
    app.mount("/static", StaticFiles(packages=[(package, "static"), ("wenheng.web", "static")]))
    app.add_middleware(Guard, access=access)
    app.exception_handler(WenhengError)(_refused)
    app.exception_handler(RequestValidationError)(_invalid)
    app.exception_handler(ValidationError)(_invalid)
    return app


async def _refused(request: Request, error: WenhengError) -> JSONResponse:
    return JSONResponse({"detail": str(error)}, _STATUSES.get(type(error), 422))


async def _invalid(request: Request, error: RequestValidationError) -> JSONResponse:
    """Names each fault and its place. FastAPI's answer repeats the input, which may be a secret."""
    if isinstance(getattr(error, "body", None), bytes):
        return JSONResponse({"detail": tr("send JSON with 'Content-Type: application/json'")}, 415)
    faults = []
    for fault in error.errors()[:_FAULTS_SHOWN]:
        steps = (f"[{step}]" if isinstance(step, int) else f".{step}" for step in fault["loc"])
        place = "".join(steps).removeprefix(".").removeprefix("body.") or "body"
        faults.append(f"{place}: {fault_reason(fault)}")
    return JSONResponse({"detail": "; ".join(faults)}, 422)
