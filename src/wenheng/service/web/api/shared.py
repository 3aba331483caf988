"""What several groups of routes use."""

import pathlib
from collections.abc import Iterable
from datetime import date
from tempfile import TemporaryDirectory
from typing import Annotated, Any, Literal, Self

from fastapi import Depends, Path, Query, Request
from fastapi.responses import FileResponse
from pydantic import BaseModel, BeforeValidator
from starlette.background import BackgroundTask

from wenheng.core.tables import Table
from wenheng.files import Writer
from wenheng.service import limits
from wenheng.service.archive.finder import ItemFilter
from wenheng.service.core import Service
from wenheng.service.items import Item, Text, mended

MAX_NUMBER = (1 << 63) - 1  # SQLite's largest integer.


async def _service(request: Request) -> Service:
    service: Service = request.app.state.service
    return service


async def _wanted(
    q: Annotated[
        str,
        Query(
            max_length=limits.QUERY_CHARACTERS,
            description="Words that must all occur. Put a phrase in quotation marks.",
        ),
    ] = "",
    label: Annotated[str, Query(description="A topic, or none.")] = "",
    source: Annotated[str, Query(description="A key of /api/sources.")] = "",
    since: Annotated[date | None, Query(description="The first day, as 2025-06-15.")] = None,
    until: Annotated[date | None, Query(description="The last day.")] = None,
    judged: bool | None = None,
    pushed: bool | None = None,
    newest: Annotated[
        int | None, Query(ge=0, description="Leaves out the items with a higher number.")
    ] = None,
) -> ItemFilter:
    return ItemFilter(q, label or None, source or None, since, until, judged, pushed, newest)


Wanted = Annotated[ItemFilter, Depends(_wanted)]
Running = Annotated[Service, Depends(_service)]
Number = Annotated[int, Path(ge=1, le=MAX_NUMBER)]
Count = Annotated[int, Query(ge=1, le=1000)]
Offset = Annotated[int, Query(ge=0, le=MAX_NUMBER)]
Push = Annotated[bool, Query(description="False for past items, which are only learned from.")]
FileFormat = Literal["csv", "xlsx", "jsonl"]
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


def download(name: str, tables: Iterable[Table]) -> FileResponse:
    """One table, given in parts, in the format that its name ends in."""
    folder = TemporaryDirectory()
    file = pathlib.Path(folder.name, name)
    Writer(file).write_parts(tables)
    return FileResponse(file, filename=name, background=BackgroundTask(folder.cleanup))
