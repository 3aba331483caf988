import shutil
from pathlib import Path

import pytest

from wenheng.cli import INCOMPLETE

EXAMPLES = Path(__file__).parents[2] / "examples"
WHOLE_CHECK = ["essays", "--sources", "readings", "--template", "prompt.txt"]


@pytest.fixture(autouse=True)
def examples(tmp_path):
    shutil.copytree(EXAMPLES, tmp_path, dirs_exist_ok=True)


def rows_of(wenheng, *arguments):
    return wenheng("copies", *arguments, "--format", "jsonl").rows


def partners(rows):
    return [[Path(copy["source"]).stem for copy in row["copies"]] for row in rows]


def test_one_run_checks_sources_and_each_other(wenheng):
    rows = rows_of(wenheng, *WHOLE_CHECK, "--report", "report.html")
    assert partners(rows) == [["小镇"], ["小镇"], ["04"], ["03"], []]
    (passage,) = rows[0]["copies"][0]["passages"]
    essay, source = (Path(p).read_text("utf-8") for p in ("essays/01.txt", "readings/小镇.txt"))
    quoted = essay[passage["start"] : passage["end"]]
    assert quoted == source[passage["source_start"] : passage["source_end"]]
    assert quoted.startswith("雨水")
    assert "Shared passages" in Path("report.html").read_text("utf-8")


def test_sources_only(wenheng):
    rows = rows_of(
        wenheng, *WHOLE_CHECK, "--sources-only", "--report", "r.html", "--language", "en"
    )
    assert partners(rows) == [["小镇"], ["小镇"], [], [], []]
    assert "not against each other" in Path("r.html").read_text("utf-8").split("<main>")[0]


def test_the_report_names_the_files_that_were_not_checked(wenheng):
    Path("essays/小王.docx").write_bytes(b"PK\3\4 cut short")
    result = wenheng("copies", *WHOLE_CHECK, "--report", "report.html", status=INCOMPLETE)
    assert result.stderr.count("小王.docx") == 1
    notice = Path("report.html").read_text("utf-8").split('id="skipped"')[1].split("</div>")[0]
    assert "小王.docx" in notice


def test_equal_files_of_one_name_are_two_documents(wenheng):
    for folder in "甲乙":
        Path("班级", folder).mkdir(parents=True)
        Path("班级", folder, "作业.txt").write_text("今天天气很好。", "utf-8")
    rows = rows_of(wenheng, "班级")
    assert len({row["id"] for row in rows}) == 2
    assert [row["coverage"] for row in rows] == [1, 1]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["essays/01.txt"], "nothing to compare"),
        (["essays", "--sources-only"], "needs --sources"),
        (["essays", "--sources", "essays/01.txt"], "overlap"),
        (["essays", "--sources", "."], "overlap"),
        (["essays", "--sources", "blank.txt"], "holds no text"),
        (["essays", "--min-length", "1"], "from 6 up"),
        (["essays", "--format", "csv", "-o", "essays/01.txt"], "one of the inputs"),
    ],
)
def test_mistakes_are_named(wenheng, arguments, message):
    Path("blank.txt").write_text("\n")
    assert message in wenheng("copies", *arguments, status=1).stderr
