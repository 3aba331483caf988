"""What several groups of routes use."""

from typing import Annotated

from fastapi import Depends, Path, Query, Request
from pydantic import BaseModel, BeforeValidator

from wenheng.service.core import Service
from wenheng.service.items import Item, Text, mended
from wenheng.service.outbound import is_web_url

MAX_NUMBER = (1 << 63) - 1  # SQLite's largest integer.


async def _service(request: Request) -> Service:
    service: Service = request.app.state.service
    return service


Running = Annotated[Service, Depends(_service)]
Number = Annotated[int, Path(ge=1, le=MAX_NUMBER)]
Count = Annotated[int, Query(ge=1, le=1000)]
SentText = Annotated[
    Text, BeforeValidator(lambda sent: mended(sent) if type(sent) is str else sent)
]


class ShownItem(BaseModel):
    """`link` is the `url` if that is safe to link to."""

    id: str
    text: str
    title: str | None
    url: str | None
    link: str | None
    received: int


def shown(item: Item) -> ShownItem:
    return ShownItem(
        id=item.id,
        text=item.text,
        title=item.title or None,
        url=item.url or None,
        link=item.url if is_web_url(item.url) else None,
        received=item.received,
    )
