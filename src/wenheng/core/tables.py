"""What `to_table()` returns on every result: columns that pandas, Polars and Arrow take."""

import json
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, ClassVar, TypeVar

from wenheng.core.columns import in_order
from wenheng.core.errors import check_length

Table = dict[str, list[Any]]
"""A column's cells are of one kind, or None: numbers, strings, or lists and dicts of those."""

Record = TypeVar("Record", bound=tuple[Any, ...])


class RecordList(list[Record]):
    """A list of named tuples, which knows their fields even when it is empty."""

    FIELDS: ClassVar[tuple[str, ...]]

    def to_table(self) -> Table:
        """A row for each item, and a column for each of its fields."""
        return {name: [item[place] for item in self] for place, name in enumerate(self.FIELDS)}


def as_dicts(records: Iterable[Any]) -> list[dict[str, Any]]:
    """Named tuples as one cell of a table."""
    return [record._asdict() for record in records]


def row_names(ids: Iterable[Any] | None, count: int, argument: str = "ids") -> Sequence[Any]:
    """What a table calls each of `count` texts: its id, or else its position."""
    names: Sequence[Any] = range(count) if ids is None else list(in_order(ids, argument))
    check_length(argument, len(names), count)
    return of_one_type(names) if len(set(map(type, names))) > 1 else names


def of_one_type(cells: Sequence[Any]) -> list[Any]:
    """Polars and Arrow refuse to mix types. Mixed numbers become floats, and the rest JSON text."""
    types = {found for cell in cells for found in _types(cell, ())}
    if types == {((), int), ((), float)}:
        return [None if cell is None else float(cell) for cell in cells]
    if len(dict(types)) == len(types) and "huge" not in dict(types).values():
        return list(cells)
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
