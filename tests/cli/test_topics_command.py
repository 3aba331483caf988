import openpyxl
import pandas as pd
import pytest

from tests.topics.samples import BREAKFAST, COOLING, DAYS, PARKING, SHOPS, TEXTS

TOPICS = ("topics", "in.csv", "--count", 3)
SPLIT = ("--date-column", "日期", "--by", "门店")


@pytest.fixture(autouse=True)
def reviews(tmp_path):
    shops = [shop.replace("湖滨", "=1+1") for shop in SHOPS]
    table = pd.DataFrame({"日期": ["昨天", *DAYS[1:]], "门店": shops, "评价": TEXTS, "label": 5})
    table.to_csv(tmp_path / "in.csv", index=False)


def test_the_screen_says_how_much_of_each(wenheng):
    _, stdout, stderr = wenheng(*TOPICS, *SPLIT)
    lines = stdout.splitlines()
    assert lines[2].startswith("早餐") and "20   41.7%" in lines[2]
    assert lines[4].startswith("空调") and "rising 0% → 100%" in lines[4]
    assert lines[-2].startswith("=1+1") and "(83%)" in lines[-2]
    assert "Topics: 3." in stderr and "With no usable date: 1." in stderr


def test_a_pipe_gets_rows_and_nothing_else(wenheng):
    rows = wenheng(*TOPICS, *SPLIT, "--clauses", "--format", "jsonl").rows
    assert [row["评价"] for row in rows] == TEXTS and rows[0]["topics"] == [rows[0]["topic"]]


def test_the_workbook_has_a_summary_and_every_row(wenheng):
    wenheng(*TOPICS, *SPLIT, "--clauses", "-o", "out.xlsx")
    book = openpyxl.load_workbook("out.xlsx")
    assert book.sheetnames == ["topics", "texts", "clauses", "trends", "groups"]
    assert (book["topics"]["B2"].value, book["topics"]["C2"].number_format) == (20, "0.0%")
    assert all(cell.data_type != "f" for sheet in book for row in sheet for cell in row)
    sheets = pd.read_excel("out.xlsx", sheet_name=None, engine="openpyxl")
    assert sheets["texts"]["评价"].tolist() == TEXTS
    assert sheets["texts"]["topic"].value_counts().tolist() == sheets["topics"]["size"].tolist()


def test_an_edited_workbook_becomes_a_classifier_and_can_be_edited_again(wenheng):
    wenheng(*TOPICS, "-o", "first.xlsx")
    book = openpyxl.load_workbook("first.xlsx")
    book["topics"]["A2"], book["topics"]["A3"], book["topics"]["A4"] = 2024, "设施", "设施 "
    book.save("first.xlsx")
    wenheng(*TOPICS, "--edits", "first.xlsx", "-o", "second.xlsx", "--training", "rows.csv")
    wenheng("train", "rows.csv", "-o", "model")
    texts = "\n".join([BREAKFAST[0], PARKING[0], COOLING[0]])
    rows = wenheng("classify", "model", "--lines", "--format", "jsonl", stdin=texts).rows
    assert [row["label"] for row in rows] == ["2024", "设施", "设施"]

    book = openpyxl.load_workbook("second.xlsx")
    book["topics"].delete_rows(3)
    book.save("second.xlsx")
    done = wenheng(*TOPICS, "--edits", "second.xlsx", "--format", "jsonl")
    assert "Deleted: 早餐" in done.stderr
    assert [row["topic"] for row in done.rows] == [None] * 20 + ["设施"] * 28


@pytest.mark.parametrize("name", ["summary.csv", "summary.jsonl"])
def test_a_summary_of_any_format_can_be_edited(wenheng, name, tmp_path):
    wenheng(*TOPICS, "--summary", "-o", name)
    text = (tmp_path / name).read_text("utf-8")
    first = wenheng(*TOPICS, "--summary", "--format", "jsonl").rows[0]["topic"]
    (tmp_path / name).write_text(text.replace(first, "", 1), "utf-8")
    rows = wenheng(*TOPICS, "--edits", name, "--summary", "--format", "jsonl").rows
    assert [row["size"] for row in rows] == [16, 12]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--edits", "in.csv"], "--edits takes the workbook or the --summary"),
        (["--edits", "other.csv"], "give the same inputs and options"),
        (["--date-column", "门店"], "--date-column holds no date"),
        (["--period", "week"], "--period needs dates; give them with --date-column"),
        (["--training", "in.csv"], "is one of the inputs"),
        (["--training", "rows.txt"], "--training needs a table"),
    ],
)
def test_mistakes(wenheng, options, message, tmp_path):
    (tmp_path / "other.csv").write_text("topic,found_as\n球赛,联赛\n", "utf-8")
    assert message in wenheng(*TOPICS, *options, status=1).stderr
