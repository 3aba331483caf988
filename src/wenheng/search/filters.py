"""`where`: conditions on stored fields, and the sorted columns that answer them.

Fields are JSON, and a table's cells are often text. So values are compared by what they mean: a
column is sorted once in each way that is asked of it, and a condition is some intervals of those.
"""

import re
from bisect import bisect_left, bisect_right
from calendar import monthrange
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from datetime import UTC, date, datetime, time
from decimal import Decimal
from typing import Any, NamedTuple

import numpy as np

from wenheng.core.arrays import Array
from wenheng.core.columns import is_missing, list_method
from wenheng.core.errors import InputError
from wenheng.core.messages import tr
from wenheng.text.language.numbers import ENGLISH_MONTHS

_NUMBER = re.compile(
    r"[¥￥$€£]? ?([-+]?(?:[0-9]{1,3}(?:,[0-9]{3})+|[0-9]{1,300})(\.[0-9]+)?)(?: ?元)?"
)
_PACKED_DATE = re.compile(r"((?:19|20)[0-9]{2})([01][0-9])([0-3][0-9])")
_PACKED_YEARS = range(1900, 2100)
# It opens as a date does, though it may not be read as one: 5/1/24, 4-Mar-24, 2024-02-30.
_DATE_LIKE = re.compile(
    r"\d\d?[-/.]\d\d?[-/.]\d{4}|\d\d?([-/])\d\d?\1\d\d\b|(?:19|20)\d\d[-/.年]\d\d?[-/.月]\d"
    rf"|(?:[a-z]+, )?(?:\d\d?[- ])?(?:{'|'.join(sorted(ENGLISH_MONTHS))})\b[-., ]+\d",
    re.IGNORECASE,
)
# Its zeros tell it from another of the same value: 007, or version 3.10.
_CODE = re.compile(r"0[0-9]+|[0-9]+\.[0-9]*[1-9]0+")
_DATE = re.compile(
    r"([0-9]{4})[-/.年]([0-9]{1,2})(?:[-/.月]([0-9]{1,2})[日号]?(?: *(?:星期|周)\w)?"
    r"(?:[T ]*([上下]午)? ?([0-9]{1,2})([:时点].*?) ?([AaPp][Mm])?)?|月?)"
)
_CLOCK_MARKS = str.maketrans("时点分", ":::", "秒")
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

    def unclear_dates(self, intervals: Iterable[Interval]) -> Iterator[tuple[int, Any]]:
        """If dates are asked for, each document that seems to have one which cannot be read."""
        if any(order in (_as_local_time, _as_unpacked_time, _as_utc) for order, _, _ in intervals):
            for document in self.select([Interval(_as_unclear_date, None, None)]).tolist():
                yield document, self._cells[document]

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
        yield _interval(_as_text, bounds)
    if bounds and are_dates:
        yield _during(periods, _takes_packed(numbers.values()))


def _is_plain_text(value: Any) -> bool:
    return isinstance(value, str) and not (_DATE.fullmatch(value) or _DATE_LIKE.match(value))


def _takes_packed(numbers: Iterable[Any]) -> bool:
    """Beside a date or 2024, a stored 20230922 is a date. Beside 5000 it is a number."""
    return all(number is None or number in _PACKED_YEARS for number in numbers)


def _interval(order: Order, bounds: Mapping[str, Any]) -> Interval:
    ends = {sign[0]: (value, sign in (">", "<=")) for sign, value in bounds.items()}
    return Interval(order, ends.get(">"), ends.get("<"))


def _during(periods: Mapping[str, tuple[datetime, datetime]], takes_packed: bool) -> Interval:
    """Up to a day includes all of it. Times compare as written, unless a bound has a time zone."""
    has_zone = any(first.tzinfo for first, _ in periods.values())
    bounds = {sign: _in_utc(period[sign in (">", "<=")]) for sign, period in periods.items()}
    as_written = _as_local_time if takes_packed else _as_unpacked_time
    return _interval(_as_utc if has_zone else as_written, bounds)


def _period(value: Any) -> tuple[datetime, datetime] | None:
    """The first and last moment of a time, a day, a month or a year."""
    if isinstance(value, date):
        value = value.isoformat()
    if (number := _as_number(value)) is not None:
        is_year = type(number) is int and number in _YEARS
        return (datetime(number, 1, 1), datetime.max.replace(number)) if is_year else None
    if not (isinstance(value, str) and (found := _DATE.fullmatch(value.strip()))):
        return None
    year, month, day, chinese_half, hour, rest, english_half = found.groups()
    try:
        first = datetime(int(year), int(month), int(day or 1))
        if hour:
            moment = datetime.combine(first, _time(int(hour), rest, chinese_half or english_half))
            return moment, moment
        last = first if day else first.replace(day=monthrange(first.year, first.month)[1])
    except ValueError:
        return None
    return first, datetime.combine(last, time.max)


def _time(hour: int, rest: str, half: str | None) -> time:
    if half:
        hour = hour % 12 + 12 * (half.lower() in ("下午", "pm"))
    return time.fromisoformat(f"{hour:02}{rest.translate(_CLOCK_MARKS).rstrip(':')}")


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
    """Without the spaces that cells collect. A bool is the same in any case."""
    if type(value) not in (str, bool):
        return None
    text = str(value).strip()
    return text.lower() if text.lower() in ("true", "false") else text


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
    if type(value) in (str, int) and (packed := _PACKED_DATE.fullmatch(str(value).strip())):
        value = "-".join(packed.groups())
    period = _period(value) if type(value) is str and _as_number(value) is None else None
    return period[0] if period else None


def _as_unclear_date(value: Any) -> int | None:
    is_date_like = type(value) is str and _DATE_LIKE.match(value.strip())
    return 0 if is_date_like and not _period(value) else None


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
