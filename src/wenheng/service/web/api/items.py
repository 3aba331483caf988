"""Items in, and what became of them."""

import json
from collections.abc import Sequence
from typing import Annotated

from fastapi import APIRouter, Query, Request
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel, Field, TypeAdapter, ValidationError
from starlette.convertors import PathConvertor, register_url_convertor

from wenheng.core.errors import InputError, TooLargeError
from wenheng.service import limits
from wenheng.service.core import Service
from wenheng.service.items import Item, NewItem, mended
from wenheng.service.push.outbox import State
from wenheng.service.web.api.shared import Count, Offset, Push, Running, ShownItem, Wanted

router = APIRouter(tags=["items"])

_BATCH = TypeAdapter(Annotated[list[NewItem], Field(fail_fast=True)])
_SCHEMA = {"type": "array", "items": TypeAdapter(NewItem).json_schema()}


class _AnyText(PathConvertor):
    """An id may hold slashes and line breaks."""

    regex = "(?s:.*)"


register_url_convertor("wenheng_id", _AnyText())


class Receipt(BaseModel):
    received: int
    new: int = Field(description="How many had an id that was not yet stored.")
    conflicts: list[str] = Field(description="Ids that another text has. These were not stored.")
    holding: bool = Field(description="Pushes wait until the stream has shown what else it holds.")


class PushState(BaseModel):
    id: int
    subscription: int
    state: State


class FoundItem(ShownItem):
    number: int = Field(description="Its place in the order of arrival.")
    source: str
    label: str | None = Field(description="By the judgement of its text, or else its first label.")
    judged: bool
    judgement: int | None = Field(description="The judgement that holds for its text.")
    first_label: str | None = Field(description="The label by which its pushes were decided.")
    pushed: bool
    pushes: list[PushState]


class LabelledItem(FoundItem):
    label: str | None = Field(description="By the judgement of its text, or else today's model.")
    confidence: float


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
                "a request may hold {count:,} items; send it in parts", count=limits.BATCH_ITEMS
            )
        new = service.ingest.add(items, push=push)
        return Receipt(
            received=len(items),
            new=new,
            conflicts=service.items.conflicts(items) if new < len(items) else [],
            holding=not service.trainer.model.ready,
        )

    return await run_in_threadpool(add, await request.body())


@router.get("/items")
def find_items(
    wanted: Wanted,
    service: Running,
    count: Count = 50,
    offset: Offset = 0,
    number: Annotated[
        tuple[int, ...], Query(description="Gives just these items, in place of a search.")
    ] = (),
) -> list[FoundItem]:
    """The items that match every filter, newest first."""
    seqs = number or service.finder.find(wanted, count, offset)
    return _found(service, service.items.at(seqs)[::-1])


@router.get("/items/{id:wenheng_id}")
def get_item(id: str, service: Running) -> LabelledItem:
    """One item, with its label and its pushes."""
    item = service.items.get(id)
    (label,), (confidence,), _ = service.trainer.model.verdicts(
        [item.content], service.labels.judged
    )
    today = {"label": label or None, "confidence": confidence}
    return LabelledItem.model_validate(dict(_found(service, [item])[0]) | today)


@router.delete("/items/{id:wenheng_id}", status_code=204)
def delete_item(id: str, service: Running) -> None:
    """Delete it, with the pushes that it is owed and what was learned from it."""
    service.deletion.delete([service.items.get(id).seq])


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
        raise InputError("the body is not JSON in UTF-8 ({reason})", reason=error) from error
    return _BATCH.validate_json(mended(text))


def _found(service: Service, items: Sequence[Item]) -> list[FoundItem]:
    judged, seqs = service.labels.judged, [item.seq for item in items]
    pushes, origins = service.dispatch.outbox.of_items(seqs), service.items.origins(seqs)
    return [
        FoundItem.of(
            item,
            number=item.seq,
            label=judged.get(item.content, item.first_label) or None,
            judged=item.content in judged,
            judgement=service.feedback.holding(item.content) if item.content in judged else None,
            first_label=item.first_label or None,
            pushes=[push._asdict() for push in pushes if push.item.seq == item.seq],
            **origins[item.seq]._asdict(),
        )
        for item in items
    ]
