import pytest
from hypothesis import given
from hypothesis import strategies as st

from wenheng import WenhengError
from wenheng.core.marks import marked_runs
from wenheng.reports.groups import ordered_groups
from wenheng.reports.page import write_page
from wenheng.reports.report import side_by_side

places = st.integers(0, 12)


@given(st.text(min_size=12, max_size=12), st.lists(st.tuples(places, places, places), max_size=5))
def test_runs_join_to_the_text_and_mark_exactly_the_spans(text, spans):
    runs = marked_runs(text, spans)
    assert "".join(run.text for run in runs) == text
    for place, mark in enumerate(run.mark for run in runs for _ in run.text):
        owners = {owner for start, end, owner in spans if start <= place < end}
        assert mark in (owners or {None})


def test_a_page_survives_a_lone_surrogate(tmp_path):
    write_page(tmp_path / "a.html", "报告\ud800\0")
    assert (tmp_path / "a.html").read_text("utf-8") == "报告\ufffd\ufffd"
    with pytest.raises(WenhengError, match="cannot write"):
        write_page(tmp_path / "absent" / "a.html", "")


@pytest.mark.parametrize(
    "names",
    [
        ["1", "2", "4.5", "5", "10"],
        ["一星", "二星", "三星", "五星"],
        ["高一2班", "高一10班", "高二1班", "高三1班"],
        ["九班", "十班", "十一班", "二十一班", "三十班"],
        ["2023-12", "2024-1", "2024-02"],
    ],
)
def test_groups_with_numbers_go_by_them(names):
    assert ordered_groups({name: size for size, name in enumerate(reversed(names))}) == names
    assert ordered_groups({name: size for size, name in enumerate(names)}) == names


def test_other_groups_go_by_size():
    assert ordered_groups({"三亚": 1, "北京": 5, "四川": 3}, 2) == ["北京", "四川"]


def test_a_result_never_replaces_a_column_of_the_users():
    assert side_by_side({"得分": [1], "得分 (2)": [2]}, {"得分": [3]}) == {
        "得分": [1],
        "得分 (2)": [2],
        "得分 (3)": [3],
    }
