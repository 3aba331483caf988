"""What `to_table()` returns on every result: columns that pandas, Polars and Arrow take."""

from collections.abc import Iterable, Sequence
from typing import Any, ClassVar, TypeVar

from wenheng.core.columns import in_order
from wenheng.core.errors import InputError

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
    if len(names) != count:
        raise InputError(f"has {len(names):,} values for {count:,} texts", about=argument)
    return names
