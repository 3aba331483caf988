"""Result cells that are lists or structs, for formats that nest and for those that do not."""

import dataclasses
import math
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from itertools import starmap
from typing import Any

from wenheng.files.columns import Column, cell_text, values

_FLOAT = "%.4f"
_FIELD_FORMATS = {str: "%s", int: "%s", float: _FLOAT}


def nested(column: Column) -> Column:
    """Named tuples keep their field names."""
    if not isinstance(column, list):
        return column
    first = next(filter(None, column), None)
    if hasattr(first, "_fields"):
        make = struct_maker(first._fields)  # type: ignore[union-attr]
        return [cell and make(*cell) for cell in column]
    if isinstance(first, list | tuple) and hasattr(first[0], "_fields"):
        make = struct_maker(first[0]._fields)
        return [cell and list(starmap(make, cell)) for cell in column]
    return column


@lru_cache(maxsize=16)
def struct_maker(names: tuple[str, ...]) -> Callable[..., object]:
    """A struct is several times quicker to make than a dict, but not every name will do for one."""
    import msgspec

    fields = {f"field{place}": name for place, name in enumerate(names)}
    try:
        return msgspec.defstruct("Row", list(fields), rename=fields, gc=False)
    except ValueError:
        return lambda *cells: dict(zip(names, cells, strict=True))


def flat(column: Column) -> Column:
    """Lists and structs become text: `电池 (0.8300); 续航 (0.4100)`."""
    cells = values(column)
    if set(map(type, cells)) <= {str, int, float, bool, type(None)}:
        return cells
    first = next((cell[0] for cell in cells if isinstance(cell, list) and cell), None)
    if isinstance(first, dict) or hasattr(first, "_fields"):
        # Keywords come by the million, so records that are alike share one template.
        with suppress(KeyError, TypeError):
            fields: Any = dict.values if isinstance(first, dict) else tuple.__iter__
            kinds = map(type, fields(first))
            fill = _struct_text([_FIELD_FORMATS[kind] for kind in kinds]).__mod__
            return ["; ".join(map(fill, map(tuple, map(fields, cell)))) for cell in cells]
    return list(map(readable, cells))


def readable(cell: Any) -> str:
    if isinstance(cell, str):
        return cell
    if isinstance(cell, float):
        return "" if math.isnan(cell) else _FLOAT % cell
    if isinstance(cell, dict):
        fields = list(cell.values())
    elif hasattr(cell, "_fields"):
        fields = cell
    elif dataclasses.is_dataclass(cell):
        fields = [getattr(cell, field.name) for field in dataclasses.fields(cell)]
    elif isinstance(cell, list | tuple):
        return "; ".join(map(readable, cell))
    else:
        return readable(cell.tolist()) if hasattr(cell, "tolist") else cell_text(cell)
    return _struct_text(list(map(readable, fields)))


def _struct_text(fields: list[str]) -> str:
    return f"{fields[0]} ({', '.join(fields[1:])})" if len(fields) > 1 else "".join(fields)
