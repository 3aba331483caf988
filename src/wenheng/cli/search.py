"""`wenheng search`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

import wenheng
from wenheng.cli.console import say
from wenheng.cli.index import IndexPath
from wenheng.cli.options import Output, Reading
from wenheng.core.errors import InputError
from wenheng.files.column_choice import find_column
from wenheng.files.columns import Table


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
    if sum(source is not None for source in (words or None, like, queries)) != 1:
        raise InputError("give one of a query, --like ID and --queries FILE")
    shown = show or ([] if output.kind in ("table", "text") else None)
    with wenheng.Index(path) as index:
        if queries is None:
            query = " ".join(words or ())
            hits = index.search(query, top) if like is None else index.search_like(like, top)
            output.write(_showing(hits.to_table(mixed=True), shown))
            if not hits:
                say("no document matches")
            return
        records = reading.read_other(queries)
        found = index.search_many(records.texts, top)
    table = _showing(found.to_table(ids=records.ids, mixed=True), shown)
    if output.nests:
        names = [name for name in table if name not in ("query_id", "query")]
        rows = (
            dict(zip(names, row, strict=True))
            for row in zip(*(table[name] for name in names), strict=True)
        )
        output.write({"hits": [[next(rows) for _ in hits] for hits in found]}, beside=records)
    else:
        output.write(table)


def _showing(table: Table, shown: Sequence[str] | None) -> Table:
    """Of the stored columns, which follow the snippet, keep those `shown`, or else all."""
    if shown is None or not table["id"]:
        return table
    names = list(table)
    first_stored = names.index("snippet") + 1
    chosen = [find_column(name, names[first_stored:], "the hits") for name in shown]
    return {name: table[name] for name in names[:first_stored] + chosen}
