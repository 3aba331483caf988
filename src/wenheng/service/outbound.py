"""Requests to other servers, bounded in size and time. No address shows: it may hold a key."""

import logging
import re
import time
import zlib
from functools import cache
from typing import Annotated, NamedTuple

import httpx
from pydantic import AfterValidator, StringConstraints

from wenheng import __version__
from wenheng.service import limits
from wenheng.service.errors import RemoteError

SILENCE_SECONDS = 10.0
ANSWER_SECONDS = 30.0
_GZIP_OR_ZLIB = 32 + zlib.MAX_WBITS
_WEB_URL = re.compile(r"https?://[^\s<>\"\x00-\x1f\x7f]+", re.IGNORECASE)
_certificates = cache(httpx.create_ssl_context)


class Answer(NamedTuple):
    status: int
    headers: httpx.Headers
    body: bytes


def is_web_url(url: str) -> bool:
    """Whether `url` is safe to make a link of."""
    return _WEB_URL.fullmatch(url) is not None


def _checked_address(url: str) -> str:
    try:
        parts = httpx.URL(url)
        usable = is_web_url(url) and bool(parts.host) and (parts.port or 0) < 1 << 16
    except (httpx.InvalidURL, ValueError):
        usable = False
    if not usable:
        raise ValueError("must be a whole address that starts with http:// or https://")
    return url


Address = Annotated[
    str,
    StringConstraints(strip_whitespace=True, max_length=limits.URL_CHARACTERS),
    AfterValidator(_checked_address),
]


def host_of(url: str) -> str:
    """The only part of an address that is shown: keys are put in paths as well as in queries."""
    return httpx.URL(url).netloc.decode()


def new_client() -> httpx.Client:
    # Below this level they log whole addresses and headers.
    for name in ("httpx", "httpcore"):
        logging.getLogger(name).setLevel(logging.WARNING)
    return httpx.Client(
        timeout=SILENCE_SECONDS,
        verify=_certificates(),
        headers={"User-Agent": f"wenheng/{__version__}", "Accept-Encoding": "gzip"},
        mounts={"all://localhost": None, "all://127.0.0.1": None},  # Never through a proxy.
    )


def exchange(
    client: httpx.Client,
    url: str,
    *,
    limit: int,
    headers: dict[str, str],
    body: bytes | None = None,
) -> Answer:
    """GET, or POST if there is a body. No redirect is followed."""
    deadline = time.monotonic() + ANSWER_SECONDS
    method = "GET" if body is None else "POST"
    try:
        with client.stream(method, url, headers=headers, content=body) as response:
            return Answer(response.status_code, response.headers, _read(response, limit, deadline))
    except httpx.TimeoutException:
        problem = "no answer in time"
    except httpx.ConnectError:
        problem = "could not connect"
    except (httpx.HTTPError, httpx.InvalidURL, UnicodeError, zlib.error) as error:
        problem = f"the exchange broke off ({type(error).__name__})"
    # Raised out here, so that no traceback carries the first error and its address.
    raise RemoteError(problem)


def _read(response: httpx.Response, limit: int, deadline: float) -> bytes:
    """httpx would unpack each chunk whole, and a small one can hold a gigabyte."""
    packed = response.headers.get("content-encoding", "").lower() in ("gzip", "deflate")
    unpacker = zlib.decompressobj(_GZIP_OR_ZLIB)
    body = bytearray()
    for chunk in response.iter_raw():
        body += unpacker.decompress(chunk, limit + 1 - len(body)) if packed else chunk
        if max(len(body), response.num_bytes_downloaded) > limit:
            raise RemoteError(f"the answer is over the limit of {limit:,} bytes")
        if time.monotonic() > deadline:
            raise httpx.ReadTimeout("")
    return bytes(body)
