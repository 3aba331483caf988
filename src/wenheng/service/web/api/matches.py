"""All the items that match a search: their number, and a file of them."""

from collections.abc import Iterator, Sequence
from datetime import datetime

from fastapi import APIRouter, Response
from pydantic import BaseModel, Field

from wenheng.core.tables import Table
from wenheng.service.core import Service
from wenheng.service.intake import uploads
from wenheng.service.items import API_SOURCE
from wenheng.service.learning.labels import NONE_IN_FILES
from wenheng.service.web.api.shared import FileFormat, Running, Wanted, download

router = APIRouter(tags=["items"])

EXPORTED_AT_ONCE = 5000


class Matches(BaseModel):
    count: int
    newest: int = Field(description="Pass this on, and later items will not shift the pages.")


@router.get("/matches/count")
def count_matches(wanted: Wanted, service: Running) -> Matches:
    """How many items match."""
    newest = service.items.last() if wanted.newest is None else wanted.newest
    return Matches(count=service.finder.count(wanted._replace(newest=newest)), newest=newest)


@router.get("/matches/export", response_class=Response)
def export_matches(wanted: Wanted, service: Running, format: FileFormat = "csv") -> Response:
    """Every item that matches, as a table, newest first."""
    return download(f"items.{format}", _tables(service, service.finder.find(wanted)))


@router.get("/sources")
def source_names(service: Running) -> dict[str, str]:
    """The name of each source that items can be filtered by."""
    feeds = {f"feed:{number}": name for number, name in service.feeds.names().items()}
    files = {uploads.source(row["id"]): row["name"] for row in service.uploads.latest()}
    return {API_SOURCE: "API"} | feeds | files


def _tables(service: Service, seqs: Sequence[int]) -> Iterator[Table]:
    judged, names = service.labels.judged, source_names(service)
    for start in range(0, len(seqs) or 1, EXPORTED_AT_ONCE):
        block = seqs[start : start + EXPORTED_AT_ONCE]
        origins = service.items.origins(block)
        items = service.items.at(block)[::-1]
        times = [datetime.fromtimestamp(item.received).isoformat(" ") for item in items]
        yield {
            "id": [item.id for item in items],
            "title": [item.title for item in items],
            "text": [item.text for item in items],
            "url": [item.url for item in items],
            "label": [judged.get(i.content, i.first_label) or NONE_IN_FILES for i in items],
            "judged": [item.content in judged for item in items],
            "pushed": [origins[item.seq].pushed for item in items],
            "source": [names.get(origins[item.seq].source, "") for item in items],
            "received": times,
        }
