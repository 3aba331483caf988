"""A column of dates, as people type them and as programs save them."""

import datetime
import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from wenheng.core.arrays import Array
from wenheng.core.columns import in_order, is_missing
from wenheng.core.errors import InputError
from wenheng.text.language.numbers import ENGLISH_MONTHS

_EXCEL_EPOCH = datetime.datetime(1899, 12, 30)
_YEARS = range(1800, 2200)
_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()  # noqa: SIM905
_DIGITS = str.maketrans("〇○零一二两三四五六七八九", "0001223456789")

_MONTH_NAME = re.compile(rf"(?<![a-z])({'|'.join(sorted(ENGLISH_MONTHS))})(?![a-z])")
_TENS = re.compile(r"([二三]?)十([一二三四五六七八九]?)")
_NUMBER = re.compile(r"(\d+)(\.\d+)?")
_QUARTER = re.compile(r"(\d{4})\W*(?:q|年第?)([1-4])(?:季度|$)")
_TIME = re.compile(r"(\d\d?)(?::\d\d[:.\d]*|[时時点點][\d分秒]*)(?:\s*[+-]\d\d:?\d\d)?")
_MINUTES = re.compile(r":(?<=\d:)\d\d(?::[\d.]+|(?!\d))")
_AFTERNOON = re.compile(r"下午|晚|(?<![a-z])p\.?m\b")
_MORNING = re.compile(r"上午|凌晨|(?<![a-z])a\.?m\b")
_YEAR_FIRST = re.compile(
    r"(?<!\d)(\d{4}|\d\d(?=年))\s*[-/._年 ]\s*(\d\d?)(?!\d)(?:\s*[-/._月 ]\s*(\d\d?)(?!\d))?"
)
_THREE_NUMBERS = re.compile(r"(?<!\d)(\d\d?)[-/.](\d\d?)[-/.](\d{4}|\d\d?)(?!\d)")
_MONTH_FIRST = re.compile(r"(\d\d?)[-/.](\d{4})")
_NO_YEAR = re.compile(r"(?<!\d)(\d\d?)\s*[-/月]\s*(\d\d?)(?!\d)")
_PACKED = re.compile(r"(\d{4})(?:年|(\d\d)(\d\d)?t?(\d\d)?(?:\d\d){0,2}z?)?")


class _Typed(NamedTuple):
    """Where the order is unknown, as in 3/5/24, the numbers stand as they were typed."""

    numbers: tuple[int, int, int]
    hour: int = 0
    order: str | None = "ymd"


def read_dates(values: Iterable[Any]) -> Array:
    """Each value as a datetime64 of hours, or NaT. A time stays in the zone it was written in.

    The column settles what a cell cannot: 3/5/24 is read in the order that makes most cells dates,
    and then in the one that keeps them closest together. Dates without a year are of this year, as
    in Excel, unless others have one: then they are unknown.
    """
    cells = ["" if is_missing(value) else str(value) for value in in_order(values, "dates")]
    distinct: dict[str, int] = {}
    hourly = map(partial(_MINUTES.sub, ":00"), cells)  # So that far fewer need parsing.
    places = np.array([distinct.setdefault(cell, len(distinct)) for cell in hourly], np.int64)
    typed = list(map(_parse, distinct))
    if not any(date and date.order != "md" for date in typed):
        year = datetime.date.today().year
        typed = [date and _Typed((year, *date.numbers[1:]), date.hour) for date in typed]
    orders = ("mdy", "dmy", "ymd") if any(date and not date.order for date in typed) else ("ymd",)
    readings = [np.array([_settle(date, order) for date in typed], "M8[h]") for order in orders]
    dates: Array = min(readings, key=_disorder)[places]
    if len(dates) and np.isnat(dates).all():
        first = next(filter(str.strip, cells), "")
        raise InputError(
            "holds no date such as 2024-03-05, but {first!r:.40}", first=first, about="dates"
        )
    return dates


def _disorder(dates: Array) -> tuple[int, float]:
    known = dates[~np.isnat(dates)].astype(np.int64)
    return -len(known), float(known.std()) if len(known) else 0.0


def _settle(date: _Typed | None, usual_order: str) -> datetime.datetime | None:
    if date is None or date.order == "md":
        return None
    part = dict(zip(date.order or usual_order, date.numbers, strict=True))
    year = part["y"] + (0 if part["y"] >= 100 else 2000 if part["y"] < 69 else 1900)
    with suppress(ValueError):
        if year in _YEARS:
            return datetime.datetime(year, part["m"], part["d"], date.hour)
    return None


def _parse(cell: str) -> _Typed | None:
    text = unicodedata.normalize("NFKC", cell[:100]).strip().lower()
    if not text.isascii():
        text = _TENS.sub(lambda tens: (tens[1] or "1") + (tens[2] or "0"), text).translate(_DIGITS)
    if (number := _NUMBER.fullmatch(text)) and (moment := _counted(len(number[1]), float(text))):
        return _Typed((moment.year, moment.month, moment.day), moment.hour)
    hour = 0
    if time := _TIME.search(text):
        hour = int(time[1])
        if _AFTERNOON.search(text) or _MORNING.search(text):
            hour = hour % 12 + 12 * bool(_AFTERNOON.search(text))
        text = f"{text[: time.start()]} | {text[time.end() :]}"
    date = _day(text)
    return date and date._replace(hour=date.hour or min(hour, 23))


def _counted(digits: int, number: float) -> datetime.datetime | None:
    """Excel's days, or Unix time in seconds or milliseconds. Their lengths tell them apart."""
    if digits == 5:
        return _EXCEL_EPOCH + datetime.timedelta(number)
    if digits in (10, 13) and number < 2 * 10 ** (digits - 1):  # Not 2024030514, with its hour.
        return datetime.datetime.fromtimestamp(number / 10 ** (digits - 10))
    return None


def _day(text: str) -> _Typed | None:
    if found := _PACKED.fullmatch(text.rstrip("t| ").removesuffix(".0")):
        return _Typed((int(found[1]), int(found[2] or 1), int(found[3] or 1)), int(found[4] or 0))
    if found := _QUARTER.search(text):
        return _Typed((int(found[1]), 3 * int(found[2]) - 2, 1))
    if found := _YEAR_FIRST.search(text):
        return _Typed((int(found[1]), int(found[2]), int(found[3] or 1)))
    if found := _MONTH_NAME.search(text):
        return _in_english(_MONTHS.index(found[1][:3]) + 1, re.findall(r"\d+", text))
    if found := _THREE_NUMBERS.search(text):
        return _Typed((int(found[1]), int(found[2]), int(found[3])), order=None)
    if found := _MONTH_FIRST.fullmatch(text):
        return _Typed((int(found[2]), int(found[1]), 1))
    if found := _NO_YEAR.search(text):
        return _Typed((0, int(found[1]), int(found[2])), order="md")
    return None


def _in_english(month: int, numbers: list[str]) -> _Typed | None:
    """A year of four digits may stand anywhere, and one of two follows the day."""
    match sorted(numbers, key=lambda number: len(number) == 4):
        case [day, year]:
            return _Typed((int(year), month, int(day)))
        case [year] if len(year) == 4:
            return _Typed((int(year), month, 1))
        case [day]:
            return _Typed((0, month, int(day)), order="md")
    return None
