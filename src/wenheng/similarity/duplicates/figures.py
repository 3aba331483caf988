"""The numbers and dates among a text's units, in digits, in Chinese numerals or in English."""

import re
from string import digits
from typing import NamedTuple

_DIGITS = "一二三四五六七八九"
_COUNTING = """
    zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
    sixteen seventeen eighteen nineteen twenty
"""
_AMOUNTS = """
    thirty forty fifty sixty seventy eighty ninety hundred thousand million billion trillion dozen
    half twice double triple first second third fourth fifth sixth seventh eighth ninth tenth
"""
_MONTHS = """
    january february march april may june july august september october november december
    jan feb mar apr jun jul aug sep sept oct nov dec
"""
_DAYS = "monday tuesday wednesday thursday friday saturday sunday today tomorrow yesterday tonight"
_MEASURE_UNITS = """
    % ‰ 元 美 欧 港 角 年 月 日 号 天 周 时 小 分 秒 岁 米 厘 毫 公 里 克 斤 吨 升 倍 折 成
    percent dollars euros pounds cents years months weeks days hours minutes seconds am pm
    mg g kg ml l mm cm m km miles bn kb mb gb tb
"""
_CURRENCIES = frozenset("$€£¥")
_MEASURES = frozenset(_MEASURE_UNITS.split())
_CALENDAR = frozenset((*_MONTHS.split(), *_DAYS.split()))
_NUMERALS = frozenset(
    (*_DIGITS, *"零〇十百千万亿两半壹贰叁肆伍陆柒捌玖拾佰仟", *_COUNTING.split(), *_AMOUNTS.split())
)
_NUMBER_WORDS = _NUMERALS | _CALENDAR
# Small numbers are written either way, as a paper's style asks.
_IN_DIGITS = (
    {word: str(value) for value, word in enumerate(_COUNTING.split())}
    | {
        f"{tens}{ones}": str(10 * ten + one)
        for ten, tens in enumerate(("", "十", *(f"{digit}十" for digit in _DIGITS[1:])))
        for one, ones in enumerate(("", *_DIGITS))
    }
    | {"两": "2"}
)
# After these, a lone numeral is a number. Elsewhere it may be part of a word, as in 四川 and 一些.
_ORDINAL_MARKS = frozenset("第周期")
_OFTEN_WORDS = frozenset(("one", "first", "second", "may", "march", "mar"))
_MAX_MEASURE_UNITS = 2
# How far a figure can reach beyond the place where it changed.
_REACH = 8
_TIME_WORD = re.compile(
    r"[今明昨前后去][天日年晚早]|[上中下]午|[上本下][周月]|凌晨|(?:周|星期)[日天]"
)


class Figure(NamedTuple):
    value: str
    measure: str
    # Tells "3人" from "3批", where there is no measure.
    next_unit: str
    # False where it may be no number at all.
    is_clear: bool

    @property
    def key(self) -> tuple[str, str]:
        return self.value, self.measure

    @property
    def mention(self) -> tuple[str, str]:
        return self.value, self.measure or self.next_unit

    @property
    def date_part(self) -> str | None:
        """Which part of a date this is, if any."""
        if self.value in _CALENDAR:
            return "calendar"
        return self.measure[:1] if self.measure[:1] in ("年", "月", "日") else None


def figures_at(units: list[str], place: range) -> list[Figure]:
    """The figures that lie in `place` or touch it, each with its unit of measure."""
    start, stop = place.start, place.stop
    while start > max(place.start - _REACH, 0) and _belongs(units[start - 1]):
        start -= 1
    while stop < min(place.stop + _REACH, len(units)) and _belongs(units[stop]):
        stop += 1
    figures, end = [], start
    numbers = (
        first
        for first, unit in enumerate(units[start:stop], start)
        if unit in _NUMBER_WORDS or unit[-1] in digits
    )
    for first in numbers:
        if first >= end:
            figure, end = _read(units, first, stop)
            figures.append(figure)
    return figures


def times_differ(old: str, new: str) -> bool:
    """Whether two runs of words name other days or hours, as 昨天 and 明天 do."""
    olds, news = (_TIME_WORD.findall(side.replace("日", "天")) for side in (old, new))
    return bool(olds and news) and olds != news


def _read(units: list[str], first: int, stop: int) -> tuple[Figure, int]:
    """The figure that starts at `first`, and where it ends."""
    middle = first + 1
    while middle < stop and units[middle] in _NUMERALS:
        middle += 1
    end = middle
    while end < min(stop, middle + _MAX_MEASURE_UNITS) and units[end] in _MEASURES:
        end += 1
    value, before = "".join(units[first:middle]), units[first - 1] if first else ""
    measure = (before if before in _CURRENCIES else "") + "".join(units[middle:end])
    is_vague = value in _OFTEN_WORDS or (len(value) == 1 and value in _NUMERALS)
    is_clear = not is_vague or bool(measure) or before in _ORDINAL_MARKS
    value = _IN_DIGITS.get(value) or value.replace(",", "")
    return Figure(value, measure, "".join(units[end : end + 1]), is_clear), end


def _belongs(unit: str) -> bool:
    return unit in _MEASURES or unit in _CURRENCIES or unit in _NUMBER_WORDS or unit[-1] in digits
