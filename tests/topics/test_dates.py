import datetime

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wenheng import InputError
from wenheng.topics.dates import read_dates
from wenheng.topics.trends import PERIODS, timeline_of

AFTERNOON = datetime.datetime(2024, 3, 5, 14, 30)
moments = st.datetimes(datetime.datetime(1990, 1, 1), datetime.datetime(2060, 1, 1))


def read(*cells):
    return [str(date).removesuffix("T00") for date in read_dates(cells)]


@pytest.mark.parametrize(
    "cell",
    [
        *("2024-03-05", "2024/3/5", "2024.3.5", "2024.03.05.", "２０２４／３／５", " 20240305 "),
        *("2024年3月5日", "2024 年 3 月 5 号", "24年3月5日", "二〇二四年三月五日", "2024_03_05"),
        *("发布于 2024-03-05 来自北京", "2024年3月5日（星期二）", "2024-03-05 12:10 AM"),
        *("5 Mar 2024", "March 5th, 2024", "05-Mar-24", "2024 Mar 5", "3/5/2024", "05MAR2024"),
        *(20240305, 20240305.0, 45356, "45356", AFTERNOON.date(), np.datetime64("2024-03-05")),
    ],
)
def test_a_day_in_every_usual_form(cell):
    assert read(cell) == ["2024-03-05"]


@pytest.mark.parametrize(
    "cell",
    [
        *("2024-03-05T14:30:00+08:00", "2024-03-05T14:30:00.123Z", "2024/3/5 下午2:30:00"),
        *("2024年3月5日14时30分", "2024年3月5日 下午两点", "3/5/24 2:30 PM", "20240305143000"),
        *("Tue Mar 05 14:30:00 +0800 2024", "Tue, 05 Mar 2024 14:30:00 GMT", "20240305 14:30"),
        *("2024-03-0514:30", "20240305T143000Z", "2024030514"),
        *(45356.6, AFTERNOON, pd.Timestamp(AFTERNOON, tz="Asia/Shanghai")),
        *(AFTERNOON.timestamp(), int(AFTERNOON.timestamp() * 1000)),
    ],
)
def test_an_hour_in_every_usual_form(cell):
    assert read(cell) == ["2024-03-05T14"]


@pytest.mark.parametrize(
    "cell", ["2024-10", "2024年10月", "二〇二四年十月", "Oct 2024", "10/2024", 202410, "2024Q4"]
)
def test_a_longer_period_is_its_first_day(cell):
    assert read(cell) == ["2024-10-01"]


@given(
    st.lists(moments, min_size=1, max_size=5),
    st.sampled_from(["%d/%m/%Y %H:%M", "%m/%d/%y %I:%M %p", "%d.%m.%Y %H:%M", "%c", "%y-%m-%d %X"]),
)
def test_what_strftime_writes_is_read_back(written, pattern):
    written = [datetime.datetime(2045, 1, 31), *written]  # This one shows the order.
    found = read_dates([moment.strftime(pattern) for moment in written])
    assert found.tolist() == np.array(written, "M8[h]").tolist()


def test_where_every_order_fits_the_dates_stay_close_together():
    expected = ["2024-03-01", "2024-03-05", "2024-03-12"]
    assert read("1/3/24", "5/3/24", "12/3/24") == read("3/1/24", "3/5/24", "3/12/24") == expected
    assert read("24/3/1", "24/3/5", "24/3/12") == expected


def test_a_missing_year_is_supplied_only_where_no_cell_has_one():
    year = datetime.date.today().year
    assert read("3月5日", "03-06", "Mar 7") == [f"{year}-03-0{day}" for day in (5, 6, 7)]
    assert read("3月5日", "2019-03-06") == ["NaT", "2019-03-06"]


@pytest.mark.parametrize("cell", [None, pd.NaT, "", "昨天 12:30", "3天前", "2024-02-30", 0, "无"])
def test_what_is_no_date_is_unknown(cell):
    assert read(cell, "2024-03-05") == ["NaT", "2024-03-05"]


@given(st.text("0123456789-/.: 年月日十mart"))
def test_no_cell_stops_the_others(cell):
    assert read("2024-03-05", cell)[0] == "2024-03-05"


@pytest.mark.parametrize(
    "column", [pd.Series, pl.Series, pa.array, lambda c: np.array(c, "M8[ns]")]
)
def test_dates_come_in_any_column(column):
    assert list(map(str, read_dates(column([AFTERNOON, None])))) == ["2024-03-05T14", "NaT"]


def test_a_column_with_no_date_is_refused():
    with pytest.raises(InputError, match=r"^dates holds no date .* '湖滨店'"):
        read("", "湖滨店")


@given(st.lists(st.integers(0, 4000), min_size=1, max_size=30), st.sampled_from(list(PERIODS)))
def test_periods_agree_with_pandas(hours, period):
    dates = np.datetime64("2023-11-20T00") + np.array(hours)
    timeline = timeline_of(dates, period)
    periods = pd.Series(dates).dt.to_period("h" if period == "hour" else period[0].upper())
    assert timeline.numbers.tolist() == [(each - periods.min()).n for each in periods]
    assert timeline.names[0].replace(" Q", "Q") == str(periods.min()).split("/")[0]


@pytest.mark.parametrize(
    ("frequency", "count", "period"),
    [
        *(("min", 900, "hour"), ("h", 600, "day"), ("D", 7, "day"), ("6h", 700, "week")),
        *(("MS", 2, "month"), ("D", 900, "month"), ("YS", 3, "year")),
    ],
)
def test_the_period_fits_the_dates(frequency, count, period):
    dates = read_dates(pd.date_range("2024-01-01", periods=count, freq=frequency))
    assert timeline_of(dates, None).period == period


def test_a_placeholder_date_is_left_out():
    timeline = timeline_of(read_dates(["1970-01-01", *["2024-03-05", "2024-03-06"] * 10]), None)
    assert timeline.names == ["2024-03-05", "2024-03-06"] and timeline.numbers[0] == -1


def test_chance_and_a_busy_week_seldom_make_a_trend_but_a_real_change_does():
    days = np.repeat(np.arange(8), [100] * 6 + [400] * 2)
    timeline = timeline_of(np.datetime64("2024-03-01T00") + 24 * days, None)
    random = np.random.default_rng(0)

    def directions(topics):
        counts = [np.bincount(days[topics == topic], minlength=8) for topic in range(10)]
        return [timeline.trend(own, 10).direction for own in counts]

    draws = random.integers(10, size=(200, len(days)))
    assert sum(set(directions(topics)) != {"steady"} for topics in draws) <= 10
    changed = np.where((days >= 6) & (draws[0] == 1), 0, draws[0])
    assert directions(changed) == ["rising", "falling", *["steady"] * 8]
