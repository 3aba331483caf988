"""RSS and Atom feeds."""

from typing import Annotated

from fastapi import APIRouter
from pydantic import BaseModel, ConfigDict, Field, StringConstraints

from wenheng.service import limits
from wenheng.service.archive.finder import ItemFilter
from wenheng.service.core import Service
from wenheng.service.errors import Reason
from wenheng.service.intake.feeds import Feed, FeedState
from wenheng.service.outbound import Address, host_of
from wenheng.service.web.api.shared import Number, Running
from wenheng.service.worker import apart

router = APIRouter(tags=["feeds"])

Minutes = Annotated[int, Field(ge=1, le=7 * 24 * 60, description="Between polls.")]
FeedName = Annotated[
    str, StringConstraints(strip_whitespace=True, max_length=limits.NAME_CHARACTERS)
]


class NewFeed(BaseModel):
    url: Address
    minutes: Minutes = 10
    name: FeedName = Field("", description="Shown in place of the feed's own title.")


class FeedChanges(BaseModel):
    model_config = ConfigDict(extra="forbid")

    url: Address | None = None
    minutes: Minutes | None = None
    name: FeedName | None = None


class ShownFeed(BaseModel):
    id: int
    host: str
    name: str
    title: str
    minutes: int
    state: FeedState
    polled: float = Field(description="When it was last tried.")
    last_read: float | None = Field(description="When it last answered with a feed.")
    entries: int | None = Field(description="How many entries it then held.")
    latest_title: str | None
    last_entry: float | None = Field(description="When it last had a new entry.")
    items: int = Field(description="How many items it has given.")
    stored: int = Field(description="How many of them a search by this source finds.")
    error: str | None


@router.get("/feeds")
def list_feeds(service: Running, stopped: bool = False) -> list[ShownFeed]:
    """Each with the outcome of its last poll. With `stopped`, only the failing and silent."""
    feeds = service.feeds.all()
    return [_shown(service, feed) for feed in feeds if not stopped or feed.state != "working"]


@router.post("/feeds", status_code=201)
async def add_feed(feed: NewFeed, service: Running) -> ShownFeed:
    """Watch a feed. The entries that it has now are learned from, and not pushed."""
    return await apart(
        lambda: _shown(service, service.feeds.add(feed.url, feed.minutes, feed.name))
    )


@router.patch("/feeds/{number}")
async def change_feed(number: Number, changes: FeedChanges, service: Running) -> ShownFeed:
    """Change its address, interval or name. A new address is read at once."""
    return await apart(lambda: _shown(service, service.feeds.change(number, **dict(changes))))


@router.post("/feeds/{number}/poll")
async def poll_feed(number: Number, service: Running) -> ShownFeed:
    """Read it now."""

    def poll() -> ShownFeed:
        service.feeds.poll(service.feeds.get(number))
        return _shown(service, service.feeds.get(number))

    return await apart(poll)


@router.delete("/feeds/{number}", status_code=204)
def remove_feed(number: Number, service: Running) -> None:
    """Its items stay."""
    service.feeds.remove(number)


def _shown(service: Service, feed: Feed) -> ShownFeed:
    stored = service.finder.count(ItemFilter(source=f"feed:{feed.id}"))
    worked_out = {"host": host_of(feed.url), "state": feed.state, "error": Reason.shown(feed.error)}
    return ShownFeed.model_validate(feed._asdict() | worked_out | {"stored": stored})
