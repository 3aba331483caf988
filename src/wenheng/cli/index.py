"""Keep a collection on disk, for `wenheng search`.

Example: wenheng index add news.index news.jsonl
"""

import dataclasses
from collections.abc import Iterator
from itertools import chain, islice, tee
from pathlib import Path
from typing import Annotated, Any

import typer

import wenheng
from wenheng.cli.console import progress, say
from wenheng.cli.options import Analysis, Inputs, Output
from wenheng.core.errors import InputError
from wenheng.core.messages import tr
from wenheng.files.column_choice import ROW_COUNTERS, name_key
from wenheng.files.columns import values
from wenheng.files.read.finding import STDIN
from wenheng.files.records import Part

IndexPath = Annotated[
    Path, typer.Argument(metavar="INDEX", help="The index's folder.", show_default=False)
]
PassageSize = Annotated[
    int | None,
    typer.Option(metavar="SIZE", help="Search passages of up to SIZE characters, such as 1000."),
]


def add(
    path: IndexPath,
    inputs: Inputs,
    analysis: Analysis,
    replace: Annotated[
        bool, typer.Option("--replace", help="Let rows without ids replace others by row number.")
    ] = False,
    passages: PassageSize = None,
) -> None:
    """Add documents, each in place of any that has its id. Makes the index if there is none.

    Example: wenheng index add news.index news.jsonl
    """
    analyzer = analysis.analyzer() if analysis.given else None
    parts: Iterator[Part] = (part for batch in inputs.batches() for part in batch.parts)
    if not inputs.id_column:
        parts = map(_without_counter_as_id, parts)
    if not path.exists():  # A mistyped input leaves no empty index behind.
        parts = chain(list(islice(parts, 1)), parts)
    with wenheng.Index(path, create=True, analyzer=analyzer, passages=passages) as index:
        before = len(index)
        if before and not replace:
            parts = (_checked(part, index) for part in parts)
        for_ids, for_texts, for_fields = tee(parts, 3)
        replaced = index.add(
            chain.from_iterable(map(Part.ids, for_ids)),
            chain.from_iterable(map(Part.texts, for_texts)),
            fields=chain.from_iterable(map(_fields, for_fields)),
        )
        say(
            tr(
                "{added:,} added, {replaced:,} replaced, {total:,} in {path}",
                added=len(index) - before,
                replaced=replaced,
                total=len(index),
                path=path,
            )
        )


def remove(
    path: IndexPath,
    ids: Annotated[list[str], typer.Argument(metavar="IDS", help="The documents' ids.")],
) -> None:
    """Remove documents. If an id is not in the index, nothing is removed.

    Example: wenheng index remove news.index n1 n2
    """
    with wenheng.Index(path) as index:
        if absent := [id for id in ids if id not in index]:
            listed = ", ".join(absent[:5]) + (" ..." if len(absent) > 5 else "")
            raise InputError(
                "{path} has no document with the id {ids}; nothing was removed",
                path=path,
                ids=listed,
            )
        removed = index.remove(ids)
        say(
            tr(
                "{removed:,} removed, {total:,} in {path}",
                removed=removed,
                total=len(index),
                path=path,
            )
        )


def info(path: IndexPath, output: Output) -> None:
    """Show how many documents an index holds, and its size.

    Example: wenheng index info news.index
    """
    with wenheng.Index(path) as index:
        output.write(index.info().to_table())


def rebuild(path: IndexPath, analysis: Analysis, passages: PassageSize = None) -> None:
    """Index the stored texts again. Any word options take the place of the index's own.

    Example: wenheng index rebuild news.index --word 固态电池
    """
    with wenheng.Index(path) as index, progress(tr("Indexing")):
        index.rebuild(analyzer=analysis.analyzer() if analysis.given else None, passages=passages)
        say(tr("{total:,} indexed again in {path}", total=len(index), path=path))


def _without_counter_as_id(part: Part) -> Part:
    """序号 starts again in every file, so one month's rows would replace another's."""
    is_counter = name_key(part.roles.id or "") in ROW_COUNTERS
    return dataclasses.replace(part, roles=part.roles._replace(id=None)) if is_counter else part


def _fields(part: Part) -> list[dict[str, Any]]:
    """Each row's columns, but for its id and its body."""
    names = [name for name in part.columns if name not in (part.roles.id, part.roles.text[-1])]
    rows = zip(*(values(part.columns[name]) for name in names), strict=True)
    return [dict(zip(names, row, strict=True)) for row in rows] or [{}] * len(part)


def _checked(part: Part, index: "wenheng.Index") -> Part:
    """Refuse to replace a text by row number: a new file may reuse an old file's name."""
    if part.numbers is None and part.file != STDIN:
        return part
    for id, typed, text in zip(part.ids(), part.cells(part.roles.id), part.texts(), strict=True):
        has_own_id = part.numbers is not None and typed.strip()
        if not has_own_id and (stored := index.get(id)) and stored.text != text:
            raise InputError(
                "{source} has no ids, and the index holds another text as {id}; give the "
                "rows an id column or the file another name, or pass --replace",
                source=part.source,
                id=id,
            )
    return part


COMMANDS = {"add": add, "remove": remove, "info": info, "rebuild": rebuild}
