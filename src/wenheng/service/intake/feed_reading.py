"""Fetches an RSS or Atom feed, and reads its entries."""

import io
import re
from typing import Any, NamedTuple
from urllib.parse import urljoin

import feedparser
import httpx

from wenheng.core.decoding import detect_encoding
from wenheng.files.read.markup import visible_text
from wenheng.service import limits
from wenheng.service.errors import RemoteError
from wenheng.service.intake.feed_dates import time_of
from wenheng.service.items import NewItem, mended
from wenheng.service.outbound import BAD_STATUS, Answer, exchange, is_web_url

_CHARSET = re.compile(r"(?i)charset=\W?([\w-]+)")
_FEED_TYPES = ("application/rss+xml", "application/atom+xml")
_FIRST_ELEMENT = re.compile(rb"<\w")


class Entry(NamedTuple):
    # These three are as the feed wrote them.
    guid: str
    link: str
    date: str
    title: str
    body: str
    url: str
    published: float | None

    def item(self, item_id: str) -> NewItem:
        text = (self.body or self.title)[: limits.TEXT_CHARACTERS]
        return NewItem(id=item_id, text=text, title=self.title, url=self.url)


class FeedContents(NamedTuple):
    title: str
    etag: str
    entries: list[Entry]


class _NoFeedError(RemoteError):
    """Where the answer is a web page that names its site's feed, `feed_link` is that."""

    feed_link = ""


def fetch_feed(url: str, etag: str) -> FeedContents | None:
    """None if the feed has not changed since it had this `etag`. `url` may be the site's page."""
    try:
        return _fetch(url, etag)
    except _NoFeedError as page:
        if not page.feed_link:
            raise
        return _fetch(redirect_within_site(url, page.feed_link), etag)


def _fetch(url: str, etag: str) -> FeedContents | None:
    headers = {"If-None-Match": etag} if etag else {}
    answer = exchange(url, limit=limits.FEED_BYTES, headers=headers, redirect=redirect_within_site)
    if answer.status == 304:
        return None
    if answer.status != 200:
        raise RemoteError(BAD_STATUS, status=answer.status)
    if answer.cut_short:
        raise answer.cut_short
    return parse_feed(answer)


def redirect_within_site(url: str, location: str) -> str:
    """Where a redirect leads, if that is the same site.

    Otherwise a feed's publisher could aim the service at the network that it runs in.
    """
    old = httpx.URL(url)
    try:
        new = old.join(location)
    except httpx.InvalidURL:
        raise RemoteError("The feed redirects to an address that is not valid.") from None
    same_host = new.host.removeprefix("www.") == old.host.removeprefix("www.")
    if not (same_host and new.port == old.port and new.scheme in (old.scheme, "https")):
        raise RemoteError("The feed redirects to another site. Give its new address.")
    return str(new)


def parse_feed(answer: Answer) -> FeedContents:
    charset = _CHARSET.search(answer.headers.get("content-type", ""))
    # Sites cut summaries by bytes. That costs one character, and must not cost the feed.
    encoding = detect_encoding(answer.body, charset[1] if charset else None) or "gb18030"
    body = answer.body.decode(encoding, "replace").lstrip("\ufeff \t\r\n").encode()
    prologue = _FIRST_ELEMENT.split(body, maxsplit=1)[0]
    if b"<!ENTITY" in prologue:
        raise RemoteError("The feed declares XML entities, which can grow without limit.")
    # A stream, since feedparser takes a string, or even bytes, for the name of a file to open.
    parsed = feedparser.parse(
        io.BytesIO(body),
        response_headers={"content-type": "application/xml; charset=utf-8"},
        sanitize_html=False,
        resolve_relative_uris=False,
    )
    if not parsed.get("version") and not parsed.entries:
        error = _NoFeedError("This is not an RSS or Atom feed.")
        links = (each for each in parsed.feed.get("links", ()) if each.get("type") in _FEED_TYPES)
        error.feed_link = next((urljoin(answer.url, each.get("href")) for each in links), "")
        raise error
    title = _text(parsed.feed.get("title_detail"))[: limits.TITLE_CHARACTERS]
    # Feeds list the newest first.
    entries = [_entry(entry, answer.url) for entry in reversed(parsed.entries)]
    etag = answer.headers.get("etag", "")
    return FeedContents(title, etag if etag.isascii() else "", entries)


def _entry(entry: Any, feed_url: str) -> Entry:
    title = _text(entry.get("title_detail"))[: limits.TITLE_CHARACTERS]
    bodies = map(_text, [entry.get("summary_detail"), *entry.get("content", ())])
    guid, link = entry.get("id", ""), mended(entry.get("link", ""))
    date = entry.get("published") or dict(entry).get("updated", "")
    # feedparser makes a link of any guid, even of a bare number.
    is_relative = bool(entry.get("links")) or link.startswith("/")
    url = _absolute_link(link, feed_url if is_relative else "")
    return Entry(guid, link, date, title, next(filter(None, bodies), ""), url, time_of(date))


def _absolute_link(link: str, feed_url: str) -> str:
    """Only the feed's folder is used: the rest of its address may hold a key."""
    try:
        folder = urljoin(str(httpx.URL(feed_url).copy_with(userinfo=b"")), ".")
        url = urljoin(folder, link).replace(" ", "%20") if link else ""
    except ValueError:
        return ""
    return url if is_web_url(url) and len(url) <= limits.URL_CHARACTERS else ""


def _text(detail: Any) -> str:
    text = mended(detail["value"]) if detail else ""
    if text and "html" in detail["type"]:
        text = visible_text(text)
    return " ".join(text.split())
