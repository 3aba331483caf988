"""Files of items."""

import json
from typing import Annotated

from fastapi import APIRouter, Query, UploadFile
from pydantic import BaseModel, Field

from wenheng.service.archive.finder import ItemFilter
from wenheng.service.intake.uploads import ReadTable, read_upload, source
from wenheng.service.web.api.shared import Count, Number, Offset, Push, Running

router = APIRouter(tags=["items"])


class ReadFile(BaseModel):
    id: int
    received: int
    tables: list[ReadTable] = Field(
        description="How a file or one of its sheets was read. A document has no columns."
    )
    notes: list[str] = Field(description="What was guessed or skipped.")


class UploadReceipt(ReadFile):
    new: int
    holding: bool


class StoredUpload(ReadFile):
    name: str
    time: float
    items: int = Field(description="How many of the items that it added are still stored.")


class UploadPage(BaseModel):
    total: int
    uploads: list[StoredUpload]


@router.post("/upload")
def upload(
    file: UploadFile,
    service: Running,
    push: Push = False,
    sheet: Annotated[str, Query(description="By default, every sheet that holds texts.")] = "",
    text_column: Annotated[
        tuple[str, ...], Query(description="By name or number. Of several, the first is the title.")
    ] = (),
) -> UploadReceipt:
    """Add the rows of a table, the lines of a .txt file, or a document."""
    name = file.filename or ""
    read = read_upload(file.file.read(), name, sheet or None, text_column)
    number, new = service.uploads.add(name, read, push=push)
    return UploadReceipt(
        id=number,
        received=len(read.items),
        tables=read.tables,
        notes=read.notes,
        new=new,
        holding=not service.trainer.model.ready,
    )


@router.get("/uploads")
def list_uploads(service: Running, count: Count = 50, offset: Offset = 0) -> UploadPage:
    """Newest first."""
    uploads = [
        StoredUpload(
            **dict(row),
            **json.loads(row["readings"]),
            items=service.finder.count(ItemFilter(source=source(row["id"]))),
        )
        for row in service.uploads.latest(count, offset)
    ]
    return UploadPage(total=service.uploads.count(), uploads=uploads)


@router.delete("/uploads/{number}", status_code=204)
def delete_upload(number: Number, service: Running) -> None:
    """Delete every item that it added."""
    service.deletion.delete(service.finder.find(ItemFilter(source=source(number))))
    service.uploads.remove(number)
