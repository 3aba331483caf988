from pathlib import Path

import pytest

from wenheng import compare

JSONL = ("--format", "jsonl")
MODEL = "植物通过光合作用把二氧化碳和水变成有机物"


@pytest.fixture(autouse=True)
def files(tmp_path):
    (tmp_path / "model.txt").write_text(MODEL, "gbk")
    (tmp_path / "answers.csv").write_text(
        "id,text\n<b>甲</b>,动物靠呼吸获得能量\n乙,植物用光合作用制造有机物<script>x</script>\n丙,\n",
        "utf-8",
    )
    (tmp_path / "paper.txt").write_text("a b c d e\na b c f\na g h i\na j k\nb l\n", "utf-8")


def test_two_typed_texts(wenheng):
    (row,) = wenheng("compare", "--text", "电池续航长", "--text", "电池续航短", *JSONL).rows
    assert row["score"] == round(compare("电池续航长", "电池续航短"), 6)


@pytest.mark.parametrize("model", [("--against", "model.txt"), ("--text", MODEL)])
def test_answers_are_ranked_against_a_model_answer(wenheng, model):
    rows = wenheng("compare", "answers.csv", *model, "--terms", 3, *JSONL).rows
    assert [(row["id"], row["rank"]) for row in rows] == [("<b>甲</b>", 2), ("乙", 1), ("丙", 3)]
    assert {term["text"] for term in rows[1]["terms"]} == {"植物", "光合作用", "有机物"}
    assert (rows[2]["score"], rows[2]["terms"]) == (0, [])


def test_the_pairs_of_a_table(wenheng):
    Path("pairs.csv").write_text("id,a,b\n1,电脑坏了,计算机坏了\n2,猫,狗\n", "utf-8")
    Path("same.txt").write_text("电脑,计算机\n", "utf-8")
    rows = wenheng("compare", "pairs.csv", "--pairs", "--synonyms", "same.txt", *JSONL).rows
    assert [(row["id"], row["score"]) for row in rows] == [("1", 1), ("2", 0)]


def test_the_papers_experiment(wenheng):
    options = ("--lines", "--method", "paper", "--counts", "--report", "scores.txt")
    done = wenheng("compare", "paper.txt", *options, *JSONL)
    assert len(done.rows) == 10
    assert [row["counts_score"] for row in done.rows[:4]] == [0.67082, 0.223607, 0.258199, 0.316228]
    assert done.rows[0]["score"] < done.rows[0]["counts_score"]
    assert "Time taken" in done.stderr
    written = Path("scores.txt").read_text("utf-8")
    assert "0.670820\tpaper.txt:1\tpaper.txt:2" in written
    assert "Time (Raw counts)" in written


def test_the_report_shows_users_text_as_text(wenheng, browser):
    wenheng("compare", "answers.csv", "--against", "model.txt", "--report", "marks.html")
    page = browser.new_page()
    page.goto(Path("marks.html").resolve().as_uri())
    assert page.locator(".ranking tbody th").all_inner_texts() == ["乙", "<b>甲</b>", "丙"]
    assert "<script>x</script>" in page.locator(".entry > .text").first.inner_text()
    page.click("#method > summary")
    widths = [bar.bounding_box()["width"] for bar in page.locator(".paired .bar.c0").all()]
    assert widths[0] > widths[1] > widths[2]
    assert page.locator(".heat td").count() == 16
    assert page.locator("main script").count() == 0


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("电池续航长", "电池续航短" * 100), "--text"),
        (("model.txt",), "nothing to compare"),
        (("answers.csv", "--max-terms", 5), "--method paper"),
        (("answers.csv", "--pairs", "--text", "猫"), "both texts"),
        (("many.txt", "--lines"), "wenheng duplicates"),
    ],
)
def test_mistakes_are_named(wenheng, arguments, message):
    Path("many.txt").write_text("猫\n" * 1500, "utf-8")
    assert message in wenheng("compare", *arguments, status=1).stderr
