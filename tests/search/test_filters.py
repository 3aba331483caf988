"""`where` on cells as spreadsheets hold them."""

import pytest

from wenheng import Index, InputError

CELLS = {
    "a": {"price": "¥6,999.00", "day": "20240601", "kind": "手机 ", "stock": "TRUE"},
    "b": {"price": "19.9元", "day": 20231231, "kind": "配件", "stock": False},
    "c": {"price": "$12.50", "day": "2024-02-01", "kind": "手机", "stock": True},
    "d": {"views": 20231231, "size": "399.00", "version": "3.10"},
    "e": {"views": 4000, "size": "0399", "version": "3.1"},
}


@pytest.mark.parametrize(
    ("where", "ids"),
    [
        ({"price": {">": 1000}}, "a"),
        ({"price": {"<": 50}}, "bc"),
        ({"day": {">=": "2024-01-01"}}, "ac"),
        ({"day": {"<": "2024-01-01"}}, "b"),
        ({"day": {">=": 2024}}, "ac"),
        ({"day": {"<": "2024"}}, "b"),
        ({"day": {">=": 20240201, "<=": "2024-06-01"}}, "ac"),
        ({"views": {"<": 5000}}, "e"),
        ({"views": {">": 5000}}, "d"),
        ({"price": ["6999", "12.5"]}, "ac"),
        ({"size": "399"}, "d"),
        ({"size": "0399"}, "e"),
        ({"version": "3.1"}, "e"),
        ({"version": "3.10"}, "d"),
        ({"kind": "手机"}, "ac"),
        ({"stock": "true"}, "ac"),
        ({"stock": False}, "b"),
    ],
)
def test_a_cell_is_compared_by_what_it_means(tmp_path, where, ids):
    with Index(tmp_path / "index", create=True) as index:
        index.add(list(CELLS), ["商品"] * len(CELLS), fields=CELLS.values())
        assert sorted(hit.id for hit in index.search("商品", where=where)) == list(ids)


def found(folder, cells, wanted):
    with Index(folder / "index", create=True) as index:
        index.add([*"abcd"][: len(cells)], ["绿茶"] * len(cells), fields=[{"at": c} for c in cells])
        return "".join(sorted(hit.id for hit in index.search("绿茶", where={"at": wanted})))


DATES = ["2023-12-30", "20240501 15:30:20", "2024 年 5 月 20 日", "2025-01-02"]


@pytest.mark.parametrize(
    ("wanted", "ids"),
    [
        ("2024年", "bc"),
        ({">=": "2024年"}, "bcd"),
        ({"<": "2024年"}, "a"),
        ({">=": "20240501"}, "bcd"),
        (20240520, "c"),
        ({"<=": "2024 年 5 月 1 日"}, "ab"),
        ("2024-05-01 15:30", "b"),
        ("2024年5月1日15点", "b"),
        ({"<=": "2024-05-01 15:30"}, "ab"),
        ({"<=": "2024-05-01 15:30:00"}, "a"),
        ("2024-05-02", ""),
        (None, ""),
        ([], ""),
    ],
)
def test_a_date_stands_for_all_of_its_period(tmp_path, wanted, ids):
    assert found(tmp_path, DATES, wanted) == ids


@pytest.mark.parametrize(
    "wanted",
    [
        "5/20/2024",
        "=2024-05-20",
        "2024.5",
        {">=": "2024.5"},
        {"<=": "24/5/1"},
        {"<=": "今天"},
        202405,
    ],
)
def test_an_unclear_date_is_not_asked_of_dates(tmp_path, wanted):
    with pytest.raises(InputError, match="date"):
        found(tmp_path, DATES, wanted)


@pytest.mark.parametrize(
    "stored", ["24/5/6", "20240505153000", "二〇二四年五月七日", 45420, "5月9日", "3天前", 2024]
)
def test_a_stored_date_is_never_passed_over(tmp_path, stored):
    with pytest.raises(InputError, match=r"b has .* not clearly a date"):
        found(tmp_path, ["2024-05-02", stored], "2024-05")


def test_other_values_may_stand_among_dates(tmp_path):
    cells = ["2024-05-02", "2024-06-02", "未知"]
    assert [found(tmp_path, cells, wanted) for wanted in ("2024-05", "未知")] == ["a", "c"]


@pytest.mark.parametrize(
    ("wanted", "ids"), [({">=": "9:00"}, "abc"), ({"<=": "10:00"}, "ab"), ("09:30:00", "a")]
)
def test_times_of_day_are_in_order(tmp_path, wanted, ids):
    assert found(tmp_path, ["9:30", "10:00:00", "15:30"], wanted) == ids


def test_a_code_that_could_be_a_month_is_found_as_typed(tmp_path):
    seasons = ["2011-12", "2012-13", "2013-14"]
    wanted = ("2011-12", "2012-13", {">": "2012-13"})
    assert [found(tmp_path, seasons, each) for each in wanted] == ["a", "b", "c"]
