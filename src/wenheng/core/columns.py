"""The door for what comes beside texts, one for each: labels, groups, ids and fields."""

from collections.abc import Iterable, Mapping
from typing import Any

from wenheng.core.errors import InputError


def in_order(values: Any, name: str) -> Iterable[Any]:
    """A column's items as Python values, or any other iterable as it is."""
    if isinstance(values, str | bytes) or not isinstance(values, Iterable):
        raise InputError(
            "expected a list of {name}, one for each text, not {values!r:.40}",
            name=name,
            values=values,
        )
    kind = type(values).__name__
    if isinstance(values, Mapping) or len(getattr(values, "shape", (0,))) != 1:
        raise InputError("expected a list of {name}, not a whole {kind}", name=name, kind=kind)
    check_ordered(values, name)
    if getattr(getattr(values, "dtype", None), "kind", None) == "M":
        return values  # NumPy would turn its finest dates into numbers.
    convert = list_method(values)
    return getattr(values, convert)() if convert else values


def check_ordered(values: object, name: str) -> None:
    """Refuse a set where its items must line up with those of another argument."""
    if isinstance(values, set | frozenset):
        raise InputError(
            "a {kind} has no order; give the {name} as a list",
            kind=type(values).__name__,
            name=name,
        )


def list_method(column: object) -> str | None:
    """The name of the method that makes a list of an Arrow, pandas, Polars or NumPy column."""
    return next((m for m in ("to_pylist", "to_list", "tolist") if hasattr(column, m)), None)


def is_missing(value: object) -> bool:
    """Whether it is None, NaN, NaT or pandas' NA."""
    if value is None or type(value).__name__ in ("NAType", "NaTType"):
        return True
    return getattr(value, "ndim", 0) == 0 and bool(value != value)
