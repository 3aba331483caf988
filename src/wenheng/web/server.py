"""Runs an application over HTTP."""

import logging
import socket

import uvicorn
from fastapi import FastAPI

from wenheng.core.errors import InputError
from wenheng.core.foreign_errors import os_reason

SHUTDOWN_SECONDS = 1


def bind(host: str, port: int) -> socket.socket:
    """Take the port first: being told that it is in use should not wait for other work."""
    try:
        family, kind, protocol, _, address = socket.getaddrinfo(
            host, port, type=socket.SOCK_STREAM
        )[0]
        with socket.create_server(address[:2], family=family) as listener:
            # asyncio turns off Nagle's delay only on a socket that names its protocol.
            return socket.socket(family, kind, protocol, listener.detach())
    except OSError as error:
        raise InputError(
            "cannot listen on {host}:{port}: {reason}",
            host=host,
            port=port,
            reason=os_reason(error),
        ) from error


def url_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def http_server(app: FastAPI) -> uvicorn.Server:
    """Has no access log, since an address may hold a secret."""
    config = uvicorn.Config(
        app,
        log_config=None,
        log_level=logging.WARNING,
        access_log=False,
        server_header=False,
        lifespan="off",
        ws="none",
        timeout_graceful_shutdown=SHUTDOWN_SECONDS,
    )
    return uvicorn.Server(config)
