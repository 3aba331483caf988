"""`wenheng search`."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

import typer

import wenheng
from wenheng.cli.console import say
from wenheng.cli.index import IndexPath
from wenheng.cli.options import Output, Reading
from wenheng.cli.scoring import synonym_groups
from wenheng.core.errors import InputError
from wenheng.core.messages import tr
from wenheng.files.column_choice import find_column
from wenheng.files.columns import Table

_CONDITION = re.compile("([^<>=]+)([<>]=?|=)(.*)", re.DOTALL)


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
    offset: Annotated[int, typer.Option(min=0, help="Skip so many of the best hits.")] = 0,
    where: Annotated[
        list[str] | None,
        typer.Option(metavar="CONDITION", help="Such as year=2024 or 'price<50'. Repeat for more."),
    ] = None,
    phrase: Annotated[
        list[str] | None, typer.Option(metavar="TEXT", help="Text that every hit must hold.")
    ] = None,
    exclude: Annotated[
        list[str] | None, typer.Option(metavar="WORDS", help="Words that no hit may hold.")
    ] = None,
    synonyms: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="A group of synonyms on each line, or `cilin`."),
    ] = None,
    show: Annotated[
        list[str] | None,
        typer.Option(metavar="COLUMN", help="A stored column to show. Files get all by default."),
    ] = None,
) -> None:
    """Find the documents of an index that are most like a question, or like one of its documents.

    Example: wenheng search news.index 固态电池什么时候量产 --top 3
    """
    sources = sum(source is not None for source in (words or None, like, queries))
    if sources > 1 or not (sources or phrase or where):
        raise InputError("give one of a query, --like ID and --queries FILE")
    shown = show or ([] if output.kind in ("table", "text") else None)
    asked: dict[str, Any] = {
        "top": top,
        "offset": offset,
        "where": _conditions(where) if where else None,
        "phrase": phrase,
        "exclude": " ".join(exclude or ()),
        "synonyms": synonyms and synonym_groups(synonyms),
    }
    with wenheng.Index(path) as index:
        if queries is None:
            query = " ".join(words or ())
            hits = (
                index.search(query, **asked) if like is None else index.search_like(like, **asked)
            )
            output.write(_showing(hits.to_table(mixed=True), shown))
            if not hits.total:
                say(tr("no document matches"))
            elif len(hits) < hits.total:
                say(tr("{shown:,} of {total:,} hits", shown=len(hits), total=hits.total))
            return
        records = reading.read_other(queries)
        found = index.search_many(records.texts, **asked)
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


def _conditions(typed: Sequence[str]) -> dict[str, Any]:
    """Repeats of `name=value` make a list, and comparisons of one name make a range."""
    where: dict[str, Any] = {}
    for condition in typed:
        if not (found := _CONDITION.fullmatch(condition)):
            raise InputError(
                "is {value!r}; write it as year=2024 or price<50", value=condition, about="where"
            )
        name, sign, value = map(str.strip, found.groups())
        wanted = where.setdefault(name, [] if sign == "=" else {})
        if isinstance(wanted, list) != (sign == "="):
            raise InputError(
                "gives {name!r} both values and a range; choose one", name=name, about="where"
            )
        if sign == "=":
            wanted.append(value or None)
        else:
            wanted[sign] = value or None
    return where


def _showing(table: Table, shown: Sequence[str] | None) -> Table:
    """Of the stored columns, which follow the snippet, keep those `shown`, or else all."""
    if shown is None or not table["id"]:
        return table
    names = list(table)
    first_stored = names.index("snippet") + 1
    chosen = [find_column(name, names[first_stored:]) for name in shown]
    return {name: table[name] for name in names[:first_stored] + chosen}
