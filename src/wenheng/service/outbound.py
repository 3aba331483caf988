"""Requests to other servers, bounded in size and time. No address shows: it may hold a key.

They all run on one event loop, since only a task can be cancelled wherever it stands. A socket's
timeout starts again with every byte, and does not cover looking up a name.
"""

import asyncio
import logging
import re
import ssl
import threading
import urllib.request
import zlib
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import Annotated, NamedTuple

import httpx
from pydantic import AfterValidator, StringConstraints

from wenheng import __version__
from wenheng.core.messages import tr, tr_later
from wenheng.service import limits
from wenheng.service.errors import NoAnswerError, RemoteError

DEADLINE_SECONDS = 30.0
CONNECT_SECONDS = 10.0
MAX_REDIRECTS = 3
BAD_STATUS = tr_later("The server answered HTTP {status}.")
# Looking up a name takes a thread, and one that hangs must leave some for the others.
_LOOKUPS_AT_ONCE = 64
_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_HEADERS = {"User-Agent": f"wenheng/{__version__}", "Accept-Encoding": "gzip"}
_GZIP_OR_ZLIB = 32 + zlib.MAX_WBITS
_WEB_URL = re.compile(r"https?://[^\s<>\"\x00-\x1f\x7f]+", re.IGNORECASE)
_BROKE_OFF = (httpx.HTTPError, httpx.InvalidURL, UnicodeError, zlib.error, OSError)


class Answer(NamedTuple):
    status: int
    headers: httpx.Headers
    body: bytes
    # Why `body` is not the whole of it. The status holds all the same.
    cut_short: RemoteError | None = None
    # Where it came from, after any redirects.
    url: str = ""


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
        raise ValueError(tr("Give a whole address that starts with http:// or https://."))
    return url


Address = Annotated[
    str,
    StringConstraints(strip_whitespace=True, max_length=limits.URL_CHARACTERS),
    AfterValidator(_checked_address),
]


def host_of(url: str) -> str:
    """The only part of an address that is shown: keys are put in paths as well as in queries."""
    return httpx.URL(url).netloc.decode()


def proxy_for(url: str) -> str | None:
    """By the environment or the system. httpx would ignore the system's list of exceptions."""
    parts, proxies = httpx.URL(url), urllib.request.getproxies()
    proxy = proxies.get(parts.scheme) or proxies.get("all")
    if not proxy or parts.host in _LOOPBACK or urllib.request.proxy_bypass(host_of(url)):
        return None
    return proxy if "://" in proxy else f"http://{proxy}"


def exchange(
    url: str,
    *,
    limit: int,
    headers: dict[str, str],
    body: bytes | None = None,
    redirect: Callable[[str, str], str] | None = None,
) -> Answer:
    """GET, or POST if there is a body, with one deadline over it all.

    A redirect is followed only to where `redirect(url, location)` says.
    """

    async def run() -> Answer:
        deadline = asyncio.get_running_loop().time() + DEADLINE_SECONDS
        address, cookies = url, httpx.Cookies()
        for _ in range(MAX_REDIRECTS + 1):
            async with asyncio.timeout_at(deadline):
                transport = _transport(await asyncio.to_thread(proxy_for, address))
                # It is not closed, since it holds nothing but the shared connections.
                client = httpx.AsyncClient(
                    transport=transport,
                    headers=_HEADERS | headers,
                    cookies=cookies,
                    timeout=httpx.Timeout(None, connect=CONNECT_SECONDS),
                )
                request = client.build_request("POST" if body else "GET", address, content=body)
                response = await client.send(request, stream=True)
            answer = await _read(response, limit, deadline)
            if not (redirect and response.has_redirect_location):
                return answer._replace(url=address)
            address, cookies = redirect(address, response.headers["location"]), client.cookies
        raise RemoteError("There are too many redirects.")

    with _starting:
        loop = _loop()
    try:
        return asyncio.run_coroutine_threadsafe(run(), loop).result()
    except RemoteError:
        raise
    except Exception as error:  # Libraries below httpx, such as that for SOCKS, have their own.
        problem = _explained(error)
    # Raised out here, so that no traceback carries the first error and its address.
    raise problem


async def _read(response: httpx.Response, limit: int, deadline: float) -> Answer:
    """httpx would unpack each chunk whole, and a small one can hold a gigabyte."""
    packed = response.headers.get("content-encoding", "").lower() in ("gzip", "deflate")
    unpacker = zlib.decompressobj(_GZIP_OR_ZLIB)
    body, cut_short = bytearray(), None
    try:
        async with asyncio.timeout_at(deadline):
            async for chunk in response.aiter_raw():
                body += unpacker.decompress(chunk, limit + 1 - len(body)) if packed else chunk
                if max(len(body), response.num_bytes_downloaded) > limit:
                    cut_short = RemoteError(
                        "The answer is over the limit of {limit:,} bytes.", limit=limit
                    )
                    break
    except _BROKE_OFF as error:
        cut_short = _explained(error)
    finally:
        await response.aclose()
    return Answer(response.status_code, response.headers, bytes(body), cut_short)


def _explained(error: BaseException) -> RemoteError:
    if isinstance(error, TimeoutError):
        return NoAnswerError(
            "There was no full answer within {seconds:g} seconds.", seconds=DEADLINE_SECONDS
        )
    if isinstance(error, httpx.ProxyError):
        return RemoteError("The proxy refused the connection.")
    if not isinstance(error, httpx.ConnectError | httpx.ConnectTimeout):
        return NoAnswerError("The exchange broke off ({kind}).", kind=type(error).__name__)
    while cause := error.__cause__ or error.__context__:
        error = cause
        if isinstance(error, ssl.SSLCertVerificationError):
            return RemoteError("The server's certificate is not trusted, or has expired.")
    return RemoteError("Could not connect. Check the address, the network and any proxy.")


@cache
def _transport(proxy: str | None) -> httpx.AsyncHTTPTransport:
    # With a bound on connections, servers that hang could take them all.
    try:
        return httpx.AsyncHTTPTransport(proxy=proxy, limits=httpx.Limits())
    except (ValueError, httpx.InvalidURL):
        raise RemoteError(
            "The proxy that is set cannot be used: it must be http, https or socks5."
        ) from None


_starting = threading.Lock()


@cache
def _loop() -> asyncio.AbstractEventLoop:
    # Below this level they log whole addresses and headers.
    for name in ("httpx", "httpcore"):
        logging.getLogger(name).setLevel(logging.WARNING)
    loop = asyncio.new_event_loop()
    loop.set_default_executor(ThreadPoolExecutor(_LOOKUPS_AT_ONCE))
    threading.Thread(target=loop.run_forever, name="outbound requests", daemon=True).start()
    return loop
