"""RSS and Atom feeds."""

import sqlite3

from fastapi import APIRouter
from pydantic import BaseModel, Field

from wenheng.service.outbound import Address, host_of
from wenheng.service.web.api.shared import Number, Running

router = APIRouter(tags=["feeds"])


class NewFeed(BaseModel):
    url: Address
    minutes: int = Field(10, ge=1, le=7 * 24 * 60, description="Between polls.")


class ShownFeed(BaseModel):
    id: int
    host: str
    title: str
    minutes: int
    polled: float
    items: int
    error: str | None


@router.get("/feeds")
def list_feeds(service: Running) -> list[ShownFeed]:
    """Each with the outcome of its last poll."""
    return list(map(_shown, service.feeds.all()))


@router.post("/feeds", status_code=201)
def add_feed(feed: NewFeed, service: Running) -> ShownFeed:
    """Watch a feed. The entries that it has now are learned from, and not pushed."""
    return _shown(service.feeds.add(feed.url, feed.minutes))


@router.post("/feeds/{number}/poll")
def poll_feed(number: Number, service: Running) -> ShownFeed:
    """Read it now."""
    service.feeds.poll(service.feeds.get(number))
    return _shown(service.feeds.get(number))


@router.delete("/feeds/{number}", status_code=204)
def remove_feed(number: Number, service: Running) -> None:
    """Its items stay."""
    service.feeds.remove(number)


def _shown(feed: sqlite3.Row) -> ShownFeed:
    return ShownFeed(**dict(feed), host=host_of(feed["url"]))
