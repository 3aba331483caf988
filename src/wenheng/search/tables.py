"""Columns of one type. Stored fields are any JSON, which Polars and Arrow refuse to mix."""

import json
from collections.abc import Iterator
from typing import Any


def of_one_type(cells: list[Any]) -> list[Any]:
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
