"""What the command says and refuses about its input files."""

import shutil
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[2] / "examples"


def test_one_line_says_which_columns_were_read_from_tables_that_are_alike(wenheng):
    for name in ("a.csv", "b.csv"):
        Path(name).write_text("正文,作者\n电池续航,甲某\n", "utf-8")
    said = wenheng("segment", "a.csv", "b.csv").stderr
    assert said == "wenheng: a.csv: columns read as text: 正文; columns left out: 作者\n"


def test_a_doubtful_header_names_both_options(wenheng):
    Path("a.csv").write_text("好,甲\n电池续航很长,乙\n球队赢得比赛,丙\n", "utf-8")
    said = wenheng("segment", "a.csv", "--text-column", "1", status=1).stderr
    assert said.endswith("with --header, or else --no-header\n")


def test_a_report_among_the_essays_is_no_essay_and_can_be_written_again(wenheng):
    shutil.copytree(EXAMPLES / "essays", "essays")
    check = ("copies", "essays", "--report", "essays/report.html", "--format", "jsonl")
    assert wenheng(*check).rows == wenheng(*check).rows


def test_a_report_never_replaces_another_kind_of_file(wenheng):
    Path("成绩.csv").write_bytes(b"kept")
    said = wenheng("copies", EXAMPLES / "essays", "--report", "成绩.csv", status=1).stderr
    assert "must end in .html" in said
    assert Path("成绩.csv").read_bytes() == b"kept"


@pytest.mark.parametrize(
    ("line", "status"),
    [
        ("essays --sources a.txt b.txt", 1),
        ("--sources=a.txt b.txt essays", 1),
        ("--sources a.txt essays", 0),
        ("--sources a.txt b.txt", 0),
        ("essays --sources a.txt --sources b.txt", 0),
    ],
)
def test_a_second_path_after_an_option_is_not_taken_for_an_input(wenheng, line, status):
    shutil.copytree(EXAMPLES / "essays", "essays")
    for name in ("a.txt", "b.txt"):
        Path(name).write_text("电池续航", "utf-8")
    said = wenheng("copies", *line.split(), status=status).stderr
    assert ("b.txt would be an input" in said) == bool(status)
