"""Hits as a table. Stored fields are any JSON, while Polars and Arrow need one type a column."""

import json
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from wenheng.core.tables import Table

if TYPE_CHECKING:
    from wenheng.search.hits import Hit

_OWN_COLUMNS = ("query_id", "query", "id", "score", "snippet", "text")


def hit_table(hits: Sequence["Hit"], queries: Table, mixed: bool) -> Table:
    stored = [
        {f"stored_{k}" if k in _OWN_COLUMNS else k: v for k, v in hit.fields.items()}
        | {"text": hit.text}
        for hit in hits
    ]
    names = dict.fromkeys(name for row in stored for name in row)
    table: Table = {
        **queries,
        "id": [hit.id for hit in hits],
        "score": [hit.score for hit in hits],
        "snippet": [" ".join(hit.snippet.marked().split()) for hit in hits],
        **{name: [row.get(name) for row in stored] for name in names},
    }
    return table if mixed else {name: _of_one_type(cells) for name, cells in table.items()}


def _of_one_type(cells: list[Any]) -> list[Any]:
    """The cells as they are, or as floats if they are all numbers, or else as JSON text."""
    types = {found for cell in cells for found in _types(cell, ())}
    if types == {((), int), ((), float)}:
        return [None if cell is None else float(cell) for cell in cells]
    if len(dict(types)) == len(types) and "huge" not in dict(types).values():
        return cells
    encode = json.JSONEncoder(ensure_ascii=False, default=str).encode
    return [cell if isinstance(cell, str | None) else encode(cell) for cell in cells]


def _types(cell: Any, path: tuple[Any, ...]) -> Iterator[tuple[Any, Any]]:
    """The type at each path within a cell. A dict's type is its keys."""
    if isinstance(cell, dict):
        yield path, tuple(cell)
        for key, value in cell.items():
            yield from _types(value, (*path, key))
    elif cell is not None:
        yield path, "huge" if isinstance(cell, int) and cell.bit_length() > 63 else type(cell)
        for item in cell if isinstance(cell, list) else ():
            yield from _types(item, (*path, None))
