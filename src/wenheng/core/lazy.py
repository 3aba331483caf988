"""Attributes that are worked out when first read."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

Value = TypeVar("Value")


class lazy(Generic[Value]):
    """`cached_property` without the lock that it has in Python 3.11.

    That lock is one for all of a class's objects, and a forked child can inherit it held. Here two
    threads may both work a value out, and both get the first.
    """

    def __init__(self, compute: Callable[[Any], Value]) -> None:
        self._compute, self.__doc__ = compute, compute.__doc__

    def __get__(self, owner: Any, kind: type | None = None) -> Value:
        found = self
        if owner is not None:
            found = vars(owner).setdefault(self._compute.__name__, self._compute(owner))
        return found  # type: ignore[return-value]
