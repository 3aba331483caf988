import csv
import shutil
from pathlib import Path

import pytest

from wenheng import Classifier
from wenheng.classify import load_classifier

EXAMPLES = Path(__file__).parents[2] / "examples"
JSONL = ("--format", "jsonl")


@pytest.fixture(autouse=True)
def files(tmp_path):
    for name in ("labelled.csv", "new.csv"):
        shutil.copy(EXAMPLES / name, tmp_path)
    (tmp_path / "synonyms.txt").write_text("芯片,chip\n", encoding="utf-8")


def add_rows(*rows):
    with Path("labelled.csv").open("a", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)


@pytest.mark.parametrize("method", ["linear", "weight-sum", "plain-sum"])
def test_train_and_classify(wenheng, method):
    wenheng("train", "labelled.csv", "-o", "m", "--method", method)
    rows = wenheng("classify", "m", "new.csv", *JSONL, "--explain", "--push", "--top", 2).rows
    assert [(row["id"], row["label"]) for row in rows[:2]] == [("001", "体育"), ("002", "房产")]
    assert (rows[-1]["label"], rows[-1]["push"], rows[-1]["words"]) == (None, False, [])
    assert rows[1]["top"][0] == {"label": "房产", "confidence": rows[1]["confidence"]}
    word = rows[1]["words"][0]
    assert rows[1]["text"][word["start"] : word["end"]] == word["text"]
    strict = wenheng("classify", "m", "new.csv", *JSONL, "--min-confidence", 1).rows
    assert {row["label"] for row in strict} == {None}


def test_options_reach_the_model(wenheng):
    options = ("--terms", 0, "--no-length-weight", "--synonyms", "synonyms.txt", "--word", "星澜")
    wenheng("train", "labelled.csv", "-o", "m", "--method", "expand-text", *options)
    model = load_classifier("m")
    assert (model.terms, model.length_weight, model.expand) == (None, False, "text")
    assert model.analyzer.words == ("星澜",)
    assert model.classify(["chips"])[0].label == "科技"


def test_an_empty_label_is_unlabelled_and_none_is_none_of_these(wenheng):
    add_rows(["红烧肉的家常做法", "None"], ["清蒸鱼做法大全", "none"], ["景区门票降价", ""])
    finished = wenheng("train", "labelled.csv", "-o", "m", "--open-set", "--unlabeled", "new.csv")
    assert "38 labelled texts and 5 unlabelled" in finished.stderr
    assert load_classifier("m").classes_.tolist() == ["体育", "房产", "科技"]
    assert wenheng("classify", "m", *JSONL, stdin="红烧肉做法").rows[0]["label"] is None


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--open-set"], "what else there is"),
        (["--terms", 50], "--method weight-sum"),
        (["--method", "svm"], "choose from"),
        (["--method", "expand-text"], "needs --synonyms"),
        (["--none-label", "其他"], "needs --open-set"),
        (["--synonyms", "absent.txt"], "absent.txt"),
    ],
)
def test_mistakes_are_named_and_write_nothing(wenheng, options, message):
    assert message in wenheng("train", "labelled.csv", "-o", "m", *options, status=1).stderr
    assert not Path("m").exists()


def test_a_table_is_not_a_model(wenheng):
    assert "not a wenheng classifier" in wenheng("classify", "new.csv", "new.csv", status=1).stderr


def test_evaluate_sets_methods_side_by_side(wenheng):
    add_rows(["红烧肉的家常做法", "美食"])
    finished = wenheng("evaluate", "labelled.csv", *JSONL)
    totals = {row["method"]: row for row in finished.rows if row["label"] == "(all)"}
    assert list(totals) == ["linear", "weight-sum"]
    assert totals["linear"]["rows"] == 36
    assert 0.6 < totals["linear"]["accuracy"] < 1
    assert "not scored" in finished.stderr


def test_evaluate_scores_a_model_with_integer_labels(wenheng):
    Classifier().fit(["球队比赛", "楼盘开盘"], [0, 1]).save("m")
    Path("test.csv").write_text("text,label\n球队,0\n楼盘,1\n比赛,1\n", encoding="utf-8")
    assert wenheng("evaluate", "test.csv", "--model", "m", *JSONL).rows[-1]["accuracy"] == 0.6667
    assert "model's" in wenheng("evaluate", "labelled.csv", "--model", "m", status=1).stderr
    assert (
        "trained" in wenheng("evaluate", "test.csv", "--model", "m", "--terms", 5, status=1).stderr
    )


def test_the_report_in_a_browser(wenheng, browser):
    hostile = "<img src=x onerror=alert(1)>"
    add_rows([f"{hostile}球队联赛夺冠晋级决赛", "房产"], ["火锅做法", "<b>"], ["烤鸭做法", "<b>"])
    wenheng("evaluate", "labelled.csv", "--method", "linear", "--report", "report.html")
    page = browser.new_page()
    page.goto(Path("report.html").resolve().as_uri())
    assert page.inner_text("h1") == "Classification report"
    assert hostile in page.inner_text(".suspects")
    assert page.locator("img, b").count() == 0
    assert sum(int(cell or 0) for cell in page.locator(".matrix td").all_inner_texts()) == 39
    assert page.locator(".chart circle").count() > 10
    assert "做法" in page.inner_text(".classes")
