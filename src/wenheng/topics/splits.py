"""The periods and the groups that topics are counted by."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from wenheng.core.arrays import Array
from wenheng.core.errors import InputError, check_choice, check_length
from wenheng.keywords.groups import number_groups
from wenheng.topics.dates import read_dates
from wenheng.topics.trends import PERIODS, Timeline, timeline_of


class Grouping(NamedTuple):
    names: list[Any]
    numbers: Array  # Each text's group, or -1.
    sizes: Array


def by_period(dates: Iterable[Any] | None, period: str | None, text_count: int) -> Timeline | None:
    if period is not None:
        check_choice("period", period, PERIODS)
        if dates is None:
            raise InputError("needs dates", about="period", advice="give them with {dates}")
    if dates is None:
        return None
    moments = read_dates(dates)
    check_length("dates", len(moments), text_count)
    return timeline_of(moments, period)


def by_group(groups: Iterable[Any] | None, text_count: int) -> Grouping | None:
    if groups is None:
        return None
    names, numbers = number_groups(groups)
    check_length("groups", len(numbers), text_count)
    return Grouping(names, numbers, np.bincount(numbers[numbers >= 0]))
