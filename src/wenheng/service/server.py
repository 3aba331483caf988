"""Runs a service over HTTP."""

import ipaddress
import logging
import socket

import uvicorn

from wenheng.core.errors import InputError
from wenheng.service.core import Service
from wenheng.service.folder import TOKEN_VARIABLE
from wenheng.service.web.app import create_app

# A shorter token could be guessed by anyone who can reach the port.
SHORTEST_PUBLIC_TOKEN = 16
SHUTDOWN_SECONDS = 5


def bind(host: str, port: int) -> socket.socket:
    """Take the port first: being told that it is in use should not wait for training."""
    try:
        family, kind, protocol, _, address = socket.getaddrinfo(
            host, port, type=socket.SOCK_STREAM
        )[0]
        with socket.create_server(address[:2], family=family) as listener:
            # asyncio turns off Nagle's delay only on a socket that names its protocol.
            return socket.socket(family, kind, protocol, listener.detach())
    except OSError as error:
        raise InputError(f"cannot listen on {host}:{port}: {error.strerror}") from error


def url_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def check_exposure(host: str, token: str) -> None:
    if len(token) < SHORTEST_PUBLIC_TOKEN and not ipaddress.ip_address(host).is_loopback:
        raise InputError(
            f"beyond loopback, {TOKEN_VARIABLE} needs at least {SHORTEST_PUBLIC_TOKEN} characters"
        )


def http_server(service: Service) -> uvicorn.Server:
    """Has no access log: a caller may put the token in an address by mistake."""
    config = uvicorn.Config(
        create_app(service),
        log_config=None,
        log_level=logging.WARNING,
        access_log=False,
        server_header=False,
        lifespan="off",
        ws="none",
        timeout_graceful_shutdown=SHUTDOWN_SECONDS,
    )
    return uvicorn.Server(config)
