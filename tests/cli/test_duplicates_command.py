import csv
from pathlib import Path

import pytest

from wenheng.similarity.duplicates import result

ROWS = """\
编号,text,year
007,固态电池量产在即,2023
008,鱼香肉丝好吃,2023
009,固态电池量产在即！,2024
010,鱼香肉丝不好吃,2024
011,,2024
"""
READ = ("duplicates", "rows.csv", "--id-column", "编号")


@pytest.fixture(autouse=True)
def rows(tmp_path):
    (tmp_path / "rows.csv").write_text(ROWS, encoding="utf-8")


def test_every_row_is_marked(wenheng):
    done = wenheng(*READ, "--format", "jsonl")
    assert [(row["id"], row["duplicate_of"], row["group_size"]) for row in done.rows] == [
        ("007", None, 2),
        ("008", None, 1),
        ("009", "007", 2),
        ("010", None, 1),
        ("011", None, 1),
    ]
    assert "Duplicates: 1. Groups: 1." in done.stderr


@pytest.mark.parametrize("view", ["--groups", "--mark", "--drop"])
def test_no_cosine_is_worked_out_unless_it_is_asked_for(wenheng, monkeypatch, view):
    for asking in (["--similar-to"], ["--threshold", 0.8]):
        assert "Similar but kept: 1" in wenheng(*READ, view, *asking).stderr
    monkeypatch.delattr(result, "TextVectors")
    assert "--pairs finds the similar ones" in wenheng(*READ, view).stderr


def test_the_screen_shows_the_groups(wenheng):
    shown = wenheng(*READ).stdout
    assert "009" in shown
    assert "鱼香肉丝" not in shown
    (group,) = wenheng(*READ, "--groups", "--format", "jsonl").rows
    assert (group["id"], group["duplicates"]) == ("007", ["009"])


def test_dropping_keeps_the_inputs_columns(wenheng):
    wenheng(*READ, "--drop", "-o", "kept.csv")
    kept = list(csv.DictReader(Path("kept.csv").read_text("utf-8-sig").splitlines()))
    assert [(row["编号"], row["year"], row["group_size"]) for row in kept] == [
        ("007", "2023", "2"),
        ("008", "2023", "1"),
        ("010", "2024", "1"),
        ("011", "2024", "1"),
    ]
    assert len(wenheng(*READ, "--drop", "--ignore-differences", "--format", "jsonl").rows) == 3


def test_reworded_reposts_are_counted_and_stay(wenheng):
    rows = wenheng(*READ, "--drop", "--similar-to", "--format", "jsonl").rows
    assert [(row["id"], row["similar_to"], row["similar_count"]) for row in rows] == [
        ("007", None, 2),
        ("008", None, 2),
        ("010", "008", 2),
        ("011", None, 1),
    ]
    assert "010" in wenheng(*READ, "--similar-to").stdout


def test_lines_come_back_as_lines(wenheng):
    wenheng("duplicates", "--lines", "--drop", "-o", "kept.txt", stdin="包邮到家\n猫\n包邮到家！\n")
    assert Path("kept.txt").read_text("utf-8-sig") == "包邮到家\n猫\n"


def test_pairs_show_what_keeps_them_apart(wenheng):
    pairs = wenheng(*READ, "--pairs", "--format", "jsonl").rows
    assert [(pair["a"], pair["b"], pair["difference"]) for pair in pairs] == [
        ("007", "009", ""),
        ("008", "010", "negation: 好吃 ≠ 不好吃"),
    ]


def test_no_pairs_is_still_a_table(wenheng):
    shown = wenheng("duplicates", "--lines", "--pairs", "--format", "csv", stdin="猫\n狗\n").stdout
    assert shown.lstrip("\ufeff").startswith("a,b,score,difference")


@pytest.fixture
def lists(tmp_path):
    ours = "id,客户,score,备注\n01,星澜科技,5,老客户\n02,海滨面馆,3,\n03,,1,待补\n"
    theirs = (
        "id,简介,全称,备注\nx,茶叶批发,南山茶庄有限公司,甲\ny,软件开发,北京星澜科技有限公司,乙\n"
    )
    (tmp_path / "ours.csv").write_text(ours, "utf-8")
    (tmp_path / "theirs.csv").write_text(theirs, "utf-8")
    return "duplicates", "ours.csv", "--text-column", "客户", "--against", "theirs.csv", "--top", 1


def test_matching_keeps_every_row_and_the_columns_of_both_tables(wenheng, lists):
    done = wenheng(*lists, "--against-column", "全称", "-o", "joined.csv")
    with Path("joined.csv").open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    shown = ("a", "b", "客户", "score_a", "备注_a", "简介", "全称", "备注_b")
    assert [[row[name] for name in shown] for row in rows] == [
        ["01", "y", "星澜科技", "5", "老客户", "软件开发", "北京星澜科技有限公司", "乙"],
        ["02", "", "海滨面馆", "3", "", "", "", ""],
        ["03", "", "", "1", "待补", "", "", ""],
    ]
    assert [bool(row["score"]) for row in rows] == [True, False, False]
    assert "Matched: 1. Unmatched: 2." in done.stderr


def test_an_unclear_second_table_names_its_own_option(wenheng, lists):
    Path("theirs.csv").write_text(
        "x,y\n北京星澜科技,软件开发服务\n南山茶庄公司,茶叶批发零售\n", "utf-8"
    )
    assert "--against-column" in wenheng(*lists, status=1).stderr


def test_a_mistyped_column_of_the_other_table_is_refused(wenheng, lists):
    Path("theirs.csv").write_text("id,text\nx,北京星澜科技有限公司\n", "utf-8")
    assert "全程" in wenheng(*lists, "--against-column", "全程", status=1).stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((*READ, "--drop", "--pairs"), "choose one"),
        ((*READ, "--similar-to", "--pairs"), "leave out"),
        ((*READ, "--against-column", "name"), "need --against"),
        ((*READ, "--threshold", 80), "at most 1"),
        (("duplicates", "one.txt"), "--lines"),
    ],
)
def test_mistakes_are_named(wenheng, arguments, message):
    Path("one.txt").write_text("包邮到家\n包邮到家\n", "utf-8")
    assert message in wenheng(*arguments, status=1).stderr
