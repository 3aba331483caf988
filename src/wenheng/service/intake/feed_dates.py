"""An entry's date. feedparser takes what it can of one, and so reads 2027/06/15 as 1 January."""

import re
from datetime import datetime
from email.utils import parsedate_to_datetime

_YEAR_FIRST = re.compile(
    r"(\d{4})[-/.年] ?(\d\d?)[-/.月] ?(\d\d?)日?"
    r"(?:(\D*)(\d\d?)[:：时点](\d\d?)分?(?::(\d\d?)(?:\.\d+)?)?)?"
    r" ?(Z|UTC|GMT)?([+-]\d\d:?\d\d)?"
)
_AFTERNOON = re.compile("下午|晚上|PM", re.IGNORECASE)


def time_of(date: str) -> float | None:
    """The latest time that `date` may mean, or None if that is unclear.

    So a day alone is its last second. A time with no zone is in this machine's.
    """
    date = " ".join(date.split())
    try:
        if not (found := _YEAR_FIRST.match(date)):
            return parsedate_to_datetime(date).timestamp()
        year, month, day, before, hour, minute, second, utc, offset = found.groups()
        clock = (int(hour), int(minute), int(second or 0)) if hour else (23, 59, 59)
        if clock[0] < 12 and _AFTERNOON.search(before + date[found.end() :]):
            clock = (clock[0] + 12, *clock[1:])
        written = datetime(int(year), int(month), int(day), *clock).isoformat()
        return datetime.fromisoformat(written + (offset or ("Z" if utc else ""))).timestamp()
    except (ValueError, OverflowError, OSError):
        return None
