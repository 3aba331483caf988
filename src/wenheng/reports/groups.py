"""How a report shows groups."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any
from unicodedata import numeric

from wenheng.core.messages import tr_plural

_NUMBER = re.compile(
    r"(\d{1,15}(?:\.\d+)?|[一二三四五六七八九]?十[一二三四五六七八九]?|[一二三四五六七八九])"
)
_BARE_NUMBER = re.compile(r"-?\d+(?:\.\d+)?")


def group_sizes(groups: Sequence[str] | None) -> Counter[str]:
    return Counter(filter(None, groups or ()))


def ungrouped_note(groups: Sequence[str] | None) -> list[str]:
    return without_group((groups or ()).count(""))


def without_group(count: int) -> list[str]:
    """A sentence on the texts whose group is blank, if there are any."""
    sentence = tr_plural(
        "{count:,} text has no group, and counts only in the totals.",
        "{count:,} texts have no group, and count only in the totals.",
        count,
    )
    return [sentence] if count else []


def group_heading(group: object, column: str) -> str:
    """A bare number says little, so it gets its column's name: 评分 5."""
    return f"{column} {group}".lstrip() if _BARE_NUMBER.fullmatch(str(group)) else str(group)


def ordered_groups(sizes: Mapping[Any, int], most: int | None = None) -> list[Any]:
    """The `most` largest, largest first; but stars, years and classes go by their numbers."""
    largest = sorted(sizes, key=lambda group: -sizes[group])[:most]
    if all(_NUMBER.search(str(group)) for group in largest):
        largest.sort(key=_by_numbers)
    return largest


def _by_numbers(group: object) -> list[object]:
    parts = _NUMBER.split(str(group))
    return [_value(part) if place % 2 else part for place, part in enumerate(parts)]


def _value(number: str) -> float:
    if number[0].isdecimal():
        return float(number)
    tens, ten, ones = number.rpartition("十")
    return (10 * numeric(tens or "一") if ten else 0) + numeric(ones or "0")
