"""Text that is plainly a date or a time, and text that only seems to be one."""

import re
from calendar import monthrange
from datetime import datetime, time, timedelta

from wenheng.text.language.numbers import ENGLISH_MONTHS

Period = tuple[datetime, datetime]
"""The first moment and the last."""

_PACKED = re.compile(r"\A((?:19|20)[0-9]{2})([01][0-9])([0-3][0-9])(?![0-9])")
_DATE = re.compile(
    r"([0-9]{4})(?: ?年| ?[-/.年] ?([0-9]{1,2})(?: ?[-/.月] ?([0-9]{1,2})(?: ?[日号])?"
    r"(?: *(?:星期|周)\w)?(?:[T ]*([上下]午)? ?([0-9]{1,2})([:时点].*?) ?([AaPp][Mm])?)?| ?月|))"
)
_CLOCK_MARKS = str.maketrans("时点分", ":::", "秒")
# Whether a clock gives its minutes, and its seconds.
_CLOCK_PARTS = re.compile(r"(:[0-9]{2})?(:[0-9]{2})?")
_CLOCK = re.compile(r"([0-9]{1,2})(:[0-5][0-9])(:[0-5][0-9])?")
_NUMERAL = r"[ \d〇○零一二三四五六七八九十]+"
_DATE_LIKE = re.compile(
    r"\d\d?[-/.]\d\d?[-/.]\d{4}|\d\d?([-/])\d\d?\1\d\d?\b|(?:19|20)\d\d[-/.年]\d\d?[-/.月]\d"
    rf"|{_NUMERAL}(?:年{_NUMERAL}月|月{_NUMERAL}[日号])"
    rf"|(?:[a-z]+, )?(?:\d\d?[- ])?(?:{'|'.join(sorted(ENGLISH_MONTHS))})\b[-., ]+\d",
    re.IGNORECASE,
)


def read_period(text: str) -> Period | None:
    """A year, month, day, hour, minute or moment that is written year first."""
    if not (found := _DATE.fullmatch(_PACKED.sub(r"\1-\2-\3", text.strip()))):
        return None
    year, month, day, chinese_half, hour, rest, english_half = found.groups()
    try:
        first = datetime(int(year), int(month or 1), int(day or 1))
        if hour:
            return _within_day(first, int(hour), rest, chinese_half or english_half)
        last = first if month else first.replace(month=12)
        last = last if day else last.replace(day=monthrange(last.year, last.month)[1])
    except ValueError:
        return None
    return first, datetime.combine(last, time.max)


def seems_dated(text: str) -> bool:
    """Whether it is written as a date is, though it may not be read as one: 5/1/24, 2024-02-30."""
    return bool(_DATE_LIKE.match(text))


def full_clock(text: str) -> str:
    """9:30 as 09:30:00, which sorts as text. Anything else stays."""
    found = _CLOCK.fullmatch(text)
    return f"{found[1]:0>2}{found[2]}{found[3] or ':00'}" if found else text


def _within_day(day: datetime, hour: int, rest: str, half: str | None) -> Period:
    if half:
        hour = hour % 12 + 12 * (half.lower() in ("下午", "pm"))
    rest = rest.translate(_CLOCK_MARKS).rstrip(":")
    first = datetime.combine(day, time.fromisoformat(f"{hour:02}{rest}"))
    minutes, seconds = _CLOCK_PARTS.findall(rest)[0]
    if seconds:
        return first, first
    return first, first + (timedelta(minutes=1 if minutes else 60) - timedelta.resolution)
