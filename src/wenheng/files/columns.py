"""A column is a list, or a NumPy or Arrow array. Small inputs stay lists, and never load Arrow."""

import datetime
import math
from collections.abc import Container, Mapping, Sequence
from typing import Any

from wenheng.core.columns import list_method

Column = Any
Table = Mapping[str, Column]

# A spreadsheet would run a text that starts so. In CSV it gets one more `'`, which reading removes.
FORMULA_START = "'*[ \t\n\r\f\u3000]*[-=+@＝＋－＠]"


def is_arrow(column: Column) -> bool:
    return hasattr(column, "to_pylist")


def values(column: Column) -> list[Any]:
    """The cells as Python objects."""
    if isinstance(column, list):
        return column
    convert = list_method(column)
    return getattr(column, convert)() if convert else list(column)


def text_cells(column: Column) -> list[str]:
    """The cells as a spreadsheet shows them. A list of paragraphs is one text, not JSON."""
    cells = values(column)
    if set(map(type, cells)) <= {str}:
        return cells
    return ["\n".join(map(cell_text, c)) if isinstance(c, list) else cell_text(c) for c in cells]


def cell_text(cell: object) -> str:
    if isinstance(cell, str):
        return cell
    if cell is None or (isinstance(cell, float) and math.isnan(cell)):
        return ""
    if isinstance(cell, float) and cell.is_integer() and abs(cell) < 1e15:
        return str(int(cell))  # Excel and pandas hold whole numbers as floats.
    if isinstance(cell, bytes):  # Older Parquet writers do not mark their strings as text.
        return cell.decode(errors="backslashreplace")
    if isinstance(cell, datetime.datetime):
        return cell.isoformat(" ")
    if isinstance(cell, list | dict):
        import msgspec

        return msgspec.json.encode(cell, enc_hook=plain_value).decode()
    return str(cell)


def plain_value(cell: Any) -> Any:
    """For a cell that JSON has no form for, such as one of NumPy's numbers."""
    return cell.tolist() if hasattr(cell, "tolist") else str(cell)


def take(column: Column, positions: Sequence[int]) -> Column:
    if is_arrow(column):
        return column.take(positions) if positions else column[:0]
    return list(map(values(column).__getitem__, positions))


def concatenate(columns: Sequence[Column]) -> Column:
    """One column from parts. It stays in Arrow if the parts that are there agree on a type."""
    types = {column.type for column in columns if is_arrow(column)}
    lists = [column for column in columns if not is_arrow(column)]
    if len(types) == 1 and (not lists or _only_text(lists, *types)):
        import pyarrow as pa

        kind = types.pop()
        return pa.chunked_array([c if is_arrow(c) else pa.array(c, kind) for c in columns], kind)
    return [cell for column in columns for cell in values(column)]


def _only_text(lists: list[Column], arrow_type: Any) -> bool:
    return arrow_type == "string" and all(set(map(type, c)) <= {str, type(None)} for c in lists)


def row_count(table: Table) -> int:
    return len(next(iter(table.values()), ()))


def free_name(name: str, taken: Container[str]) -> str:
    """`name`, or else the first of `name_2`, `name_3` ... that is not taken."""
    free, number = name, 1
    while free in taken:
        number += 1
        free = f"{name}_{number}"
    return free


def unnamed(place: int) -> str:
    return f"column{place + 1}"


def part_name(name: str, number: int) -> str:
    """The column in which a text goes on, from part 2, where it is too long for an Excel cell."""
    return f"{name} (part {number})"
