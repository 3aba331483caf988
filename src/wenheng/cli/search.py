"""`wenheng search`."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from wenheng.cli.console import say
from wenheng.cli.index import IndexPath
from wenheng.cli.options import Output, Reading
from wenheng.core.errors import InputError
from wenheng.files.column_choice import find_column
from wenheng.files.columns import Table

if TYPE_CHECKING:
    from wenheng.search import Hit

_OWN_COLUMNS = ("query_id", "query", "id", "score", "snippet", "text")


def command(
    path: IndexPath,
    output: Output,
    reading: Reading,
    words: Annotated[
        list[str] | None,
        typer.Argument(metavar="QUERY", help="A question, or some words.", show_default=False),
    ] = None,
    like: Annotated[
        str | None, typer.Option(metavar="ID", help="Search by this stored document.")
    ] = None,
    queries: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Search by each text of this file.")
    ] = None,
    top: Annotated[int, typer.Option(min=1, help="Hits for each query.")] = 10,
    show: Annotated[
        list[str] | None,
        typer.Option(metavar="COLUMN", help="A stored column to show. Files get all by default."),
    ] = None,
) -> None:
    """Find the documents of an index that are most like a question, or like one of its documents.

    Example: wenheng search news.index 固态电池什么时候量产 --top 3
    """
    from wenheng.search import Index

    if sum(source is not None for source in (words or None, like, queries)) != 1:
        raise InputError("give one of a query, --like ID and --queries FILE")
    shown = show or ([] if output.kind in ("table", "text") else None)
    with Index(path) as index:
        if queries is None:
            query = " ".join(words or ())
            hits = index.search(query, top) if like is None else index.search_like(like, top)
            output.write(_table(hits, shown))
            if not hits:
                say("no document matches")
            return
        records = reading.read_other(queries)
        found = index.search_many(records.texts, top)
    table = _table([hit for hits in found for hit in hits], shown)
    if output.nests:
        rows = (dict(zip(table, row, strict=True)) for row in zip(*table.values(), strict=True))
        output.write({"hits": [[next(rows) for _ in hits] for hits in found]}, beside=records)
    else:
        asked = records.take([number for number, hits in enumerate(found) for _ in hits])
        output.write({"query_id": asked.ids, "query": asked.texts, **table})


def _table(hits: Sequence["Hit"], shown: Sequence[str] | None) -> Table:
    """A row for each hit, with the stored columns that are `shown`, or else with all."""
    stored = [_stored_columns(hit) for hit in hits]
    names = list(dict.fromkeys(name for columns in stored for name in columns))
    if shown is not None:
        names = [find_column(name, names, "the hits") for name in shown if hits]
    return {
        "id": [hit.id for hit in hits],
        "score": [hit.score for hit in hits],
        "snippet": [" ".join(hit.snippet.marked().split()) for hit in hits],
        **{name: [columns.get(name) for columns in stored] for name in names},
    }


def _stored_columns(hit: "Hit") -> dict[str, Any]:
    fields = {f"stored_{k}" if k in _OWN_COLUMNS else k: v for k, v in hit.fields.items()}
    return fields | {"text": hit.text}
