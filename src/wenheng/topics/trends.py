"""Texts by period, and whether a topic's share has changed of late."""

import math
from statistics import NormalDist
from typing import Literal, NamedTuple

import numpy as np

from wenheng.core.arrays import Array
from wenheng.core.errors import InputError

# A period's NumPy unit, how many of them it takes, and how far before 1970 one begins.
PERIODS = {
    "hour": ("h", 1, 0),
    "day": ("D", 1, 0),
    "week": ("D", 7, 3),
    "month": ("M", 1, 0),
    "quarter": ("M", 3, 0),
    "year": ("Y", 1, 0),
}
MOST_PERIODS = 5000
_READABLE_PERIODS = 48
_TEXTS_IN_A_PERIOD = 10
_RECENT_PART = 0.25
_FALSE_ALARMS = 0.05
# Among a million texts, any change at all is beyond chance.
_LEAST_RATIO = 1.25
_STRAY_SPANS, _STRAY_HOURS = 10, 5 * 365 * 24


class Trend(NamedTuple):
    """A topic's share of the texts of the earlier periods, and of the recent ones."""

    direction: Literal["rising", "falling", "steady"]
    earlier: float
    recent: float


class Timeline(NamedTuple):
    """Every period from the first text to the last. Those from `recent` on are the recent ones."""

    period: str
    names: list[str]
    numbers: Array  # Each text's period, or -1.
    sizes: Array
    recent: int

    def trend(self, counts: Array, topic_count: int) -> Trend | None:
        """By a test of two proportions, with Yates's and Bonferroni's corrections."""
        before, since = int(self.sizes[: self.recent].sum()), int(self.sizes[self.recent :].sum())
        if not before:
            return None
        earlier = int(counts[: self.recent].sum()) / before
        recent = int(counts[self.recent :].sum()) / since
        share, step = counts.sum() / (before + since), 1 / before + 1 / since
        deviations = NormalDist().inv_cdf(1 - _FALSE_ALARMS / (2 * topic_count))
        chance = step / 2 + deviations * math.sqrt(share * (1 - share) * step)
        low, high = sorted((earlier, recent))
        if high - low <= chance or high < _LEAST_RATIO * low:
            return Trend("steady", earlier, recent)
        return Trend("rising" if recent > earlier else "falling", earlier, recent)


def timeline_of(dates: Array, period: str | None) -> Timeline | None:
    """By default, the period is the shortest that makes a readable chart."""
    dated = np.flatnonzero(~np.isnat(dates))
    if not len(dated):
        return None
    dated = dated[~_is_stray(dates[dated].astype(np.int64))]
    period = period or _fitting_period(dates[dated])
    serials = _serials(dates[dated], period)
    first, count = serials.min(), int(np.ptp(serials)) + 1
    if count > MOST_PERIODS:
        raise InputError(
            "is {period!r}, which makes {count:,} periods; choose a longer one",
            period=period,
            count=count,
            about="period",
        )
    numbers = np.full(len(dates), -1)
    numbers[dated] = serials - first
    sizes = np.bincount(numbers[dated])
    filled = np.flatnonzero(sizes)
    recent = int(filled[-max(1, round(_RECENT_PART * len(filled)))])
    return Timeline(period, _names(first + np.arange(count), period), numbers, sizes, recent)


def _is_stray(hours: Array) -> Array:
    """A placeholder such as 1970-01-01 would squeeze all the real dates into one period."""
    low, high = np.quantile(hours, [0.05, 0.95], method="nearest")
    reach = max(_STRAY_SPANS * (high - low), _STRAY_HOURS)
    stray: Array = (hours < low - reach) | (hours > high + reach)
    return stray


def _fitting_period(dates: Array) -> str:
    """It is never finer than the dates themselves: a column of months gets no empty weeks."""
    most = np.clip(len(dates) // _TEXTS_IN_A_PERIOD, 12, _READABLE_PERIODS)
    dates, names = np.unique(dates), list(PERIODS)
    exact = [name for name in names if (_starts(_serials(dates, name), name) == dates).all()]
    choices = names[names.index(exact[-1]) :] if len(dates) > 1 else names[1:]
    return next((name for name in choices if np.ptp(_serials(dates, name)) < most), "year")


def _serials(dates: Array, period: str) -> Array:
    unit, length, shift = PERIODS[period]
    return (dates.astype(f"M8[{unit}]").astype(np.int64) + shift) // length


def _starts(serials: Array, period: str) -> Array:
    unit, length, shift = PERIODS[period]
    return np.asarray(serials * length - shift, f"M8[{unit}]")


def _names(serials: Array, period: str) -> list[str]:
    """A week is named for its Monday."""
    starts = list(map(str, _starts(serials, period)))
    if period == "quarter":
        return [f"{start[:4]} Q{int(start[5:]) // 3 + 1}" for start in starts]
    return [f"{start.replace('T', ' ')}:00" for start in starts] if period == "hour" else starts
