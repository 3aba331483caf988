"""What several groups of routes use."""

from typing import Annotated, Any, Self

from fastapi import Depends, Path, Query, Request
from pydantic import BaseModel, BeforeValidator

from wenheng.service.core import Service
from wenheng.service.items import Item, Text, mended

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

    @classmethod
    def of(cls, item: Item, **more: Any) -> Self:
        """`more` are the fields of a subclass."""
        optional = {"title": item.title or None, "url": item.url or None, "link": item.link}
        return cls.model_validate(item._asdict() | optional | more)
