"""Fetches an RSS or Atom feed, and turns its entries into items."""

import calendar
import hashlib
import io
import re
from typing import Any, NamedTuple

import feedparser
import httpx

from wenheng.core.decoding import decode
from wenheng.core.errors import InputError
from wenheng.files.read.markup import visible_text
from wenheng.service import limits
from wenheng.service.errors import RemoteError
from wenheng.service.items import NewItem, mended
from wenheng.service.outbound import Answer, exchange

MAX_REDIRECTS = 3
_REDIRECTS = (301, 302, 303, 307, 308)
_CHARSET = re.compile(r"(?i)charset=\W?([\w-]+)")
_FIRST_ELEMENT = re.compile(rb"<\w")


class Feed(NamedTuple):
    title: str
    etag: str
    entries: list[tuple[NewItem, float | None]]  # Each with its time of publication.


def fetch_feed(client: httpx.Client, url: str, etag: str) -> Feed | None:
    """None if the feed has not changed since it had this `etag`."""
    address = url
    for _ in range(MAX_REDIRECTS + 1):
        headers = {"If-None-Match": etag} if etag else {}
        answer = exchange(client, address, limit=limits.FEED_BYTES, headers=headers)
        if answer.status == 304:
            return None
        if answer.status == 200:
            return parse_feed(answer, url)
        if answer.status not in _REDIRECTS:
            raise RemoteError(f"HTTP {answer.status}")
        address = redirect_within_site(address, answer.headers.get("location", ""))
    raise RemoteError("too many redirects")


def redirect_within_site(url: str, location: str) -> str:
    """Where a redirect leads, if that is the same site.

    Otherwise a feed's publisher could aim the service at the network that it runs in.
    """
    old = httpx.URL(url)
    try:
        new = old.join(location)
    except httpx.InvalidURL:
        raise RemoteError("it redirects to an address that is not valid") from None
    same_host = new.host.removeprefix("www.") == old.host.removeprefix("www.")
    if not (same_host and new.port == old.port and new.scheme in (old.scheme, "https")):
        raise RemoteError("it redirects to another site; add the address that it has moved to")
    return str(new)


def parse_feed(answer: Answer, url: str) -> Feed:
    charset = _CHARSET.search(answer.headers.get("content-type", ""))
    try:
        body = decode(answer.body, "the feed", declared=charset[1] if charset else None).encode()
    except InputError as error:
        raise RemoteError(error.problem) from error
    prologue = _FIRST_ELEMENT.split(body, maxsplit=1)[0]
    if b"<!ENTITY" in prologue:
        raise RemoteError("the feed declares XML entities, which can grow without limit")
    # A stream, since feedparser takes a string, or even bytes, for the name of a file to open.
    parsed = feedparser.parse(
        io.BytesIO(body),
        response_headers={"content-type": "application/xml; charset=utf-8"},
        sanitize_html=False,
        resolve_relative_uris=False,
    )
    if not parsed.get("version") and not parsed.entries:
        raise RemoteError("this is not an RSS or Atom feed")
    title = _text(parsed.feed.get("title_detail"))[: limits.TITLE_CHARACTERS]
    # Feeds list the newest first.
    entries = [_entry(entry, url) for entry in reversed(parsed.entries)]
    etag = answer.headers.get("etag", "")
    return Feed(title, etag if etag.isascii() else "", entries)


def _entry(entry: Any, feed_url: str) -> tuple[NewItem, float | None]:
    title = _text(entry.get("title_detail"))[: limits.TITLE_CHARACTERS]
    body = _text(entry.get("summary_detail") or next(iter(entry.get("content", ())), None))
    link = mended(entry.get("link", ""))
    # An entry's id need only be unique within its feed.
    identity = ascii((feed_url, entry.get("id") or link or (title, body)))
    item = NewItem(
        id=f"feed:{hashlib.sha256(identity.encode()).hexdigest()[:24]}",
        text=(body or title)[: limits.TEXT_CHARACTERS],
        title=title,
        url=_absolute_link(link, feed_url),
    )
    published = entry.get("published_parsed") or dict(entry).get("updated_parsed")
    return item, calendar.timegm(published) if published else None


def _absolute_link(link: str, feed_url: str) -> str:
    """A link from the site's root is completed. The feed's own path and query may hold a key."""
    if link.startswith("/"):
        site = httpx.URL(feed_url)
        link = f"{site.scheme}:{'' if link.startswith('//') else '//' + site.netloc.decode()}{link}"
    return link if len(link) <= limits.URL_CHARACTERS else ""


def _text(detail: Any) -> str:
    text = mended(detail["value"]) if detail else ""
    if text and "html" in detail["type"]:
        text = visible_text(text)
    return " ".join(text.split())
