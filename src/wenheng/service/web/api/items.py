"""Items in, and what became of them."""

import json
from collections.abc import Sequence
from typing import Annotated

from fastapi import APIRouter, Query, Request, UploadFile
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel, Field, TypeAdapter, ValidationError
from starlette.convertors import PathConvertor, register_url_convertor

from wenheng.core.errors import InputError, TooLargeError
from wenheng.service import limits
from wenheng.service.core import Service
from wenheng.service.intake.uploads import read_upload
from wenheng.service.items import Item, NewItem, mended
from wenheng.service.push.outbox import State
from wenheng.service.web.api.shared import Count, Running, ShownItem

router = APIRouter(tags=["items"])

Push = Annotated[bool, Query(description="False for past items, which are only learned from.")]
_BATCH = TypeAdapter(Annotated[list[NewItem], Field(fail_fast=True)])
_SCHEMA = {"type": "array", "items": TypeAdapter(NewItem).json_schema()}


class _AnyText(PathConvertor):
    """An id may hold slashes and line breaks."""

    regex = "(?s:.*)"


register_url_convertor("wenheng_id", _AnyText())


class Receipt(BaseModel):
    received: int
    new: int = Field(description="How many had an id that was not yet stored.")
    holding: bool = Field(description="Pushes wait until the stream has shown what else it holds.")


class PushState(BaseModel):
    id: int
    subscription: int
    state: State


class LabelledItem(ShownItem):
    label: str | None = Field(description="By the judgement of its text, or else today's model.")
    confidence: float
    judged: bool
    first_label: str | None = Field(description="The label by which its pushes were decided.")
    pushes: list[PushState]


@router.post(
    "/items",
    openapi_extra={
        "requestBody": {"required": True, "content": {"application/json": {"schema": _SCHEMA}}}
    },
)
async def add_items(request: Request, service: Running, push: Push = True) -> Receipt:
    """Store and classify items. The answer comes once they are on the disk, with their pushes."""

    # Parsed here in one pass; as a parameter, the body would be built twice, on the event loop.
    def add(body: bytes) -> Receipt:
        items = _parsed(body)
        if len(items) > limits.BATCH_ITEMS:
            raise TooLargeError(
                f"a request may hold {limits.BATCH_ITEMS:,} items; send it in parts"
            )
        return _add(service, items, push)

    return await run_in_threadpool(add, await request.body())


@router.post("/upload")
def upload(file: UploadFile, service: Running, push: Push = False) -> Receipt:
    """Add the rows of a table, the lines of a .txt file, or a document."""
    return _add(service, read_upload(file.file.read(), file.filename or "", service.items), push)


@router.get("/items")
def latest_items(service: Running, count: Count = 50) -> list[LabelledItem]:
    """Newest first."""
    return _labelled(service, service.items.before(service.items.count() + 1, count))


@router.get("/items/{id:wenheng_id}")
def get_item(id: str, service: Running) -> LabelledItem:
    """One item, with its label and its pushes."""
    return _labelled(service, [service.items.get(id)])[0]


def _parsed(body: bytes) -> list[NewItem]:
    try:
        return _BATCH.validate_json(body)
    except ValidationError as error:
        if error.errors()[0]["type"] != "json_invalid":
            raise
    # The slower parser also takes a byte order mark and lone surrogates.
    try:
        text = json.dumps(json.loads(body), ensure_ascii=False)
    except (ValueError, RecursionError) as error:
        raise InputError(f"the body is not JSON in UTF-8 ({error})") from error
    return _BATCH.validate_json(mended(text))


def _add(service: Service, items: Sequence[NewItem], push: bool) -> Receipt:
    # A large file goes in parts, so that other writers get their turns.
    starts = range(0, len(items), limits.BATCH_ITEMS)
    new = sum(service.ingest.add(items[at : at + limits.BATCH_ITEMS], push=push) for at in starts)
    return Receipt(received=len(items), new=new, holding=not service.trainer.model.ready)


def _labelled(service: Service, items: Sequence[Item]) -> list[LabelledItem]:
    judged = service.labels.judged
    verdicts = service.trainer.model.verdicts([item.content for item in items], judged)
    pushes = service.dispatch.outbox.of_items([item.seq for item in items])
    return [
        LabelledItem.of(
            item,
            label=label or None,
            confidence=confidence,
            judged=item.content in judged,
            first_label=item.first_label or None,
            pushes=[push._asdict() for push in pushes if push.item.seq == item.seq],
        )
        for item, label, confidence in zip(
            items, verdicts.labels, verdicts.confidences, strict=True
        )
    ]
