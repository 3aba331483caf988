"""`where`: conditions on stored fields, and the sorted columns that answer them.

Fields are JSON, and a table's cells are often text. So values are compared by what they mean: a
column is sorted once in each way that is asked of it, and a condition is some intervals of those.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from datetime import UTC, date, datetime
from decimal import Decimal
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from wenheng.core.arrays import Array
from wenheng.core.columns import is_missing, list_method
from wenheng.core.errors import InputError
from wenheng.core.lazy import lazy
from wenheng.core.messages import tr
from wenheng.search.periods import Period, full_clock, read_period, seems_dated

_NUMBER = re.compile(
    r"[¥￥$€£]? ?([-+]?(?:[0-9]{1,3}(?:,[0-9]{3})+|[0-9]{1,300})(\.[0-9]+)?)(?: ?元)?"
)
_PACKED_YEARS = range(1900, 2100)
# In a field of dates, each of these is one too: 45420, 20240505153000, 5月, 3天前.
_COUNTED = re.compile(r"\d{3}|\d\d?[^\d.]")
_CELLS_SEEN = 100
# Its zeros tell it from another of the same value: 007, or version 3.10.
_CODE = re.compile(r"0[0-9]+|[0-9]+\.[0-9]*[1-9]0+")
_YEARS = range(1000, 9999)
_OPERATORS = (">=", ">", "<=", "<")
_NO_DOCUMENTS = np.zeros(0, np.int32)

Order = Callable[[Any], Any]
"""Gives a stored value its place in one order, or None if it has none there."""


class Interval(NamedTuple):
    """A bound is None, or a value and whether the interval is cut after its equals."""

    order: Order
    low: tuple[Any, bool] | None
    high: tuple[Any, bool] | None


Conditions = tuple[tuple[str, tuple[Interval, ...]], ...]
"""A document passes if each named field has a value in one of its intervals."""


class FieldColumn:
    """One field of a segment's documents. Each item of a list counts as a value."""

    def __init__(self, cells: Sequence[Any], is_present: bool) -> None:
        self._cells, self.is_present = cells, is_present
        self._sorted: dict[Order, tuple[list[Any], Array]] = {}

    def select(self, intervals: Iterable[Interval]) -> Array:
        """The documents that have a value in any of the intervals, perhaps with repeats."""
        found = []
        for order, low, high in intervals:
            keys, documents = self._sorted.get(order) or self._sort(order)
            start, end = _place(keys, low, 0), _place(keys, high, len(keys))
            if start < end:
                found.append(documents[start:end])
        return found[0] if len(found) == 1 else np.concatenate([_NO_DOCUMENTS, *found])

    def unclear_dates(self, *, must_be_dates: bool) -> Iterator[tuple[int, Any]]:
        """Each document that seems to have a date which cannot be read."""
        unclear = _as_unread_date if must_be_dates else _as_unclear_date
        for document in self.select([Interval(unclear, None, None)]).tolist():
            yield document, self._cells[document]

    def may_mean_otherwise(self, intervals: Iterable[Interval]) -> bool:
        """Whether a date that is asked for may be a number, 2024, or a code here, 2011-12."""
        numeric = (_as_number, _as_stored_number, _as_amount, _as_undated_number)
        return any(
            each.order in numeric
            or (each.order is _as_text and not self.holds_dates and len(self.select([each])))
            for each in intervals
        )

    @lazy
    def holds_dates(self) -> bool:
        """Whether most of its first values are dates that no number could stand for."""
        cells = [*islice(filter(None, self._cells), _CELLS_SEEN)]
        return 2 * sum(_as_unpacked_time(cell) is not None for cell in cells) > len(cells)

    def _sort(self, order: Order) -> tuple[list[Any], Array]:
        keys, documents = [], []
        for document, cell in enumerate(self._cells):
            for value in (cell or [None]) if type(cell) is list else (cell,):
                if (key := order(value)) is not None:
                    keys.append(key)
                    documents.append(document)
        ranks = sorted(range(len(keys)), key=keys.__getitem__)
        self._sorted[order] = [keys[rank] for rank in ranks], np.array(documents, np.int32)[ranks]
        return self._sorted[order]


def read_conditions(where: Any) -> Conditions:
    if not isinstance(where, Mapping) or not all(isinstance(name, str) for name in where):
        raise InputError(
            "is {value!r:.40}; give a dict such as {example}",
            value=where,
            example={"year": 2024},
            about="where",
        )
    return tuple([(name, tuple(_intervals(name, wanted))) for name, wanted in where.items()])


def allows_missing(intervals: Iterable[Interval]) -> bool:
    return any(interval.order is _as_missing for interval in intervals)


def asks_dates(intervals: Iterable[Interval]) -> bool:
    return any(order in (_as_local_time, _as_unpacked_time, _as_utc) for order, _, _ in intervals)


def compares_text(intervals: Iterable[Interval]) -> bool:
    return any(
        order is _as_text and not (low and high and low[0] == high[0])
        for order, low, high in intervals
    )


def _place(keys: list[Any], bound: tuple[Any, bool] | None, unbounded: int) -> int:
    if bound is None:
        return unbounded
    return (bisect_right if bound[1] else bisect_left)(keys, bound[0])


def _intervals(name: str, wanted: Any) -> Iterator[Interval]:
    if type(wanted) in (str, int):
        yield from _equal_to(name, wanted)
    elif isinstance(wanted, Mapping):
        yield from _between(name, wanted)
    elif isinstance(wanted, range) and wanted.step == 1:
        yield from _between(name, {">=": wanted.start, "<": wanted.stop})
    elif isinstance(wanted, tuple):
        raise _refusal(name, wanted, tr("give a list of values, or a range as {'>=': 1, '<=': 9}"))
    elif isinstance(wanted, Iterable) and not isinstance(wanted, str | bytes):
        convert = list_method(wanted)
        is_dates = getattr(getattr(wanted, "dtype", None), "kind", None) == "M"
        for item in getattr(wanted, convert)() if convert and not is_dates else wanted:
            yield from _intervals(name, item)
    else:
        yield from _equal_to(name, _plain(wanted))


def _equal_to(name: str, value: Any) -> Iterator[Interval]:
    if value is None:
        yield Interval(_as_missing, None, None)
    else:
        text, number, period = _as_text(value), _as_number(value), _period(value)
        if is_text := text is not None:
            yield Interval(_as_text, (text, False), (text, True))
        elif number is None and period is None:
            raise _refusal(name, value, tr("a value is text, a number, a date, a bool or None"))
        if number is not None:
            order = _as_number
            if is_text:
                order = _as_stored_number if _as_amount(value) is None else _as_amount
            yield Interval(order, (number, False), (number, True))
        if period:
            yield _during({">=": period, "<=": period}, _takes_packed([number]))


def _between(name: str, given: Mapping[Any, Any]) -> Iterator[Interval]:
    bounds = {sign: plain for sign, value in given.items() if (plain := _plain(value)) is not None}
    sides = [sign[0] for sign in bounds if sign in _OPERATORS]
    if not given or not set(given) <= set(_OPERATORS) or len(set(sides)) < len(sides):
        raise _refusal(name, given, tr("a range has '>=' or '>', and '<=' or '<'"))
    numbers = {sign: _as_number(value) for sign, value in bounds.items()}
    periods = {sign: period for sign, value in bounds.items() if (period := _period(value))}
    are_numbers, are_dates = None not in numbers.values(), len(periods) == len(bounds)
    if not bounds:  # As from a form with both ends left blank.
        yield Interval(_as_anything, None, None)
    elif are_numbers:
        are_years = are_dates and _takes_packed(numbers.values())
        yield _interval(_as_undated_number if are_years else _as_number, numbers)
    elif not are_dates:
        if not all(map(_is_plain_text, bounds.values())):
            raise _refusal(name, given, tr("a range's ends are both numbers, real dates or text"))
        yield _interval(_as_text, {sign: _as_text(value) for sign, value in bounds.items()})
    if bounds and are_dates:
        yield _during(periods, _takes_packed(numbers.values()))


def _is_plain_text(value: Any) -> bool:
    return isinstance(value, str) and not (read_period(value) or seems_dated(value))


def _takes_packed(numbers: Collection[Any]) -> bool:
    """Beside a date or 2024, a stored 20230922 is a date. Beside 5000 it is a number."""
    return None in numbers or all(number in _PACKED_YEARS for number in numbers)


def _interval(order: Order, bounds: Mapping[str, Any]) -> Interval:
    ends = {sign[0]: (value, sign in (">", "<=")) for sign, value in bounds.items()}
    return Interval(order, ends.get(">"), ends.get("<"))


def _during(periods: Mapping[str, Period], takes_packed: bool) -> Interval:
    """Up to a day includes all of it. Times compare as written, unless a bound has a time zone."""
    has_zone = any(first.tzinfo for first, _ in periods.values())
    bounds = {sign: _in_utc(period[sign in (">", "<=")]) for sign, period in periods.items()}
    as_written = _as_local_time if takes_packed else _as_unpacked_time
    return _interval(_as_utc if has_zone else as_written, bounds)


def _period(value: Any) -> Period | None:
    if isinstance(value, date):
        return read_period(value.isoformat())
    if (number := _as_number(value)) is None:
        return read_period(value) if isinstance(value, str) else None
    if type(number) is not int:
        return None
    return read_period(f"{number}年" if number in _YEARS else str(number))


def _in_utc(moment: datetime) -> datetime:
    return moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else moment


def _plain(value: Any) -> Any:
    if is_missing(value):
        return None
    if isinstance(value, np.datetime64):
        return str(value)
    if isinstance(value, str):
        return str.__str__(value)
    if isinstance(value, Decimal):
        return float(value)
    return value.item() if isinstance(value, np.generic) else value


def _as_anything(value: Any) -> int:
    return 0


def _as_missing(value: Any) -> int | None:
    return 0 if value is None or value == "" or value != value else None


def _as_text(value: Any) -> str | None:
    """Without the spaces that cells collect. A bool is the same in any case, and 9:30 is 09:30."""
    if type(value) not in (str, bool):
        return None
    text = str(value).strip()
    return text.lower() if text.lower() in ("true", "false") else full_clock(text)


def _as_stored_number(value: Any) -> Any:
    return value if type(value) in (int, float) and value == value else None


def _as_number(value: Any) -> Any:
    if type(value) is str and (found := _NUMBER.fullmatch(value.strip())):
        return (float if found[2] else int)(found[1].replace(",", ""))
    return _as_stored_number(value)


def _as_amount(value: Any) -> Any:
    return None if type(value) is str and _CODE.fullmatch(value.strip()) else _as_number(value)


def _as_undated_number(value: Any) -> Any:
    return None if (number := _as_number(value)) is None or _as_moment(value) else number


def _as_unpacked_time(value: Any) -> datetime | None:
    return _as_local_time(value) if _as_number(value) is None else None


def _as_moment(value: Any) -> datetime | None:
    """Of numbers, only one such as 20230922 is a date."""
    may_be_date = type(value) in (str, int) and type(_as_number(value)) is not float
    period = read_period(str(value)) if may_be_date else None
    return period[0] if period else None


def _as_unclear_date(value: Any) -> int | None:
    is_date_like = type(value) is str and seems_dated(value.strip())
    return 0 if is_date_like and not _period(value) and _as_number(value) is None else None


def _as_unread_date(value: Any) -> int | None:
    is_counted = _COUNTED.match(str(value).strip()) and not _as_moment(value)
    return 0 if is_counted else _as_unclear_date(value)


def _as_local_time(value: Any) -> datetime | None:
    return moment.replace(tzinfo=None) if (moment := _as_moment(value)) else None


def _as_utc(value: Any) -> datetime | None:
    return _in_utc(moment) if (moment := _as_moment(value)) else None


def _refusal(name: str, wanted: Any, rule: str) -> InputError:
    return InputError(
        "has {value!r:.60} for {name!r:.40}; {rule}",
        value=wanted,
        name=name,
        rule=rule,
        about="where",
    )
