"""Each task's page and workbook, as its reader gets them. The texts are model-written."""

import shutil
from pathlib import Path

import openpyxl
import pandas as pd
import pytest
from selectolax.lexbor import LexborHTMLParser

from tests.files.test_pdf import ORCHARD, PICTURE, column, pdf_pages, wrap
from tests.topics.samples import BREAKFAST, COOLING, PARKING, TEXTS
from wenheng.cli import INCOMPLETE

BOTH = ("--report", "r.html", "--report", "r.xlsx")
QUESTION = "什么是绿色植物的光合作用？"
MODEL = "绿色植物的光合作用是利用光能，把二氧化碳和水变成有机物"
LONG = "叶子吸收二氧化碳。" + "这是课上讲过的内容。" * 30 + "最后得到有机物"
ANSWERS = {"小林": QUESTION, "小周": "制造有机物", "小陈": LONG, "小吴": "制造有机物", "小郑": ""}
TASKS = {
    "words": "words folder",
    "keywords": "keywords folder",
    "topics": "topics folder --count 3",
    "duplicates": "duplicates folder",
    "match": "duplicates folder --against model.txt --top 1",
    "copies": "copies folder",
    "compare": "compare folder --against model.txt",
    "pairs": "compare folder",
    "label": "label folder",
    "evaluate": "evaluate folder --method linear --folds 2",
}


@pytest.fixture(autouse=True)
def files(wenheng):
    Path("folder").mkdir()
    labels = ["早餐"] * 20 + ["停车"] * 16 + ["空调"] * 12
    pd.DataFrame(
        {
            "姓名": [f"客人{row}号" for row in range(49)],
            "门店": "=湖滨",
            "评价": [*TEXTS, TEXTS[0]],
            "类别": [label if row % 4 else "" for row, label in enumerate(labels)] + [""],
        }
    ).to_csv("folder/in.csv", index=False)
    Path("model.txt").write_text(MODEL, "utf-8")
    Path("question.txt").write_text(QUESTION, "utf-8")
    answers = {"学号": range(1, 6), "姓名": list(ANSWERS), "答案": list(ANSWERS.values())}
    pd.DataFrame(answers).to_csv("answers.csv", index=False)


def shown(selector):
    page = LexborHTMLParser(Path("r.html").read_text("utf-8"))
    return [node.text().strip() for node in page.css(selector)]


def sheets(name="r.xlsx"):
    return pd.read_excel(name, sheet_name=None, engine="openpyxl", keep_default_na=False)


@pytest.mark.parametrize("task", TASKS)
def test_every_task_names_its_rows_its_files_and_what_it_wrote(wenheng, task):
    Path("folder/小王.docx").write_bytes(b"PK\3\4 cut short")
    done = wenheng(*TASKS[task].split(), *BOTH, "--language", "zh", status=INCOMPLETE)
    assert "已写入 r.html" in done.stderr and "已写入 r.xlsx" in done.stderr
    assert "小王.docx" in shown("#skipped")[0]
    assert task == "evaluate" or "客人" in shown("main")[0]
    (first, summary), *others = sheets().items()
    facts = dict(summary.to_numpy().tolist()[::-1])
    assert first == "摘要" and "小王.docx" in facts["未能读取"] and "49 行" in facts["已读取"]
    headings = {heading for _, table in others for heading in table.columns}
    assert [heading for heading in headings - {"F1"} if heading.isascii()] == []
    assert task in ("words", "pairs") or {"姓名", "门店"} <= headings
    book = openpyxl.load_workbook("r.xlsx")
    assert all(cell.data_type != "f" for sheet in book for row in sheet for cell in row)


@pytest.mark.parametrize("task", TASKS)
def test_every_page_fits_a_phone(wenheng, browser, task):
    wenheng(*TASKS[task].split(), "--report", "r.html")
    page = browser.new_page(viewport={"width": 360, "height": 700})
    page.goto(Path("r.html").resolve().as_uri())
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    page.close()


def test_the_language_is_the_options_then_the_users_then_the_texts(wenheng, monkeypatch):
    def title(*options):
        wenheng("words", "answers.csv", *BOTH, *options)
        return shown("h1")[0]

    assert (title(), title("--language", "zh")) == ("Word counts", "词频报告")
    monkeypatch.setenv("WENHENG_LANGUAGE", "C")
    assert title() == "词频报告"


def test_a_teacher_sees_each_whole_answer_with_what_it_has_and_missed(wenheng):
    marking = ("compare", "answers.csv", "--against", "model.txt", *BOTH)
    wenheng(*marking)
    assert shown(".ranking tbody th")[0] == "小林"
    wenheng(*marking, "--question", "question.txt")
    marks = sheets()["Marks"].set_index("姓名")
    assert shown(".ranking tbody th") == marks.index.tolist()
    assert shown(".ranking tbody td:nth-child(2)") == list(map(str, marks["Rank"]))
    assert marks["Rank"]["小周"] == marks["Rank"]["小吴"]
    assert marks["Score"]["小周"] > marks["Score"]["小林"] == 0
    assert marks["Words it has"]["小陈"] == "二氧化碳, 有机物"
    entry = f"#entry-{marks.index.get_loc('小陈') + 1}"
    assert shown(f"{entry} > .text") == [LONG]
    assert shown(f"{entry} > .text mark.c2") == ["二氧化碳", "有机物"]
    missed = shown(f"{entry} .missed .chip")
    assert {"变成", "水"} <= set(missed) and not {"光合作用", "有机物", "把"} & set(missed)


def test_a_question_that_holds_the_whole_answer_is_refused(wenheng):
    options = ("--against", "model.txt", "--question", "model.txt")
    assert "every word" in wenheng("compare", "answers.csv", *options, status=1).stderr


def test_rows_go_by_name_unless_the_user_chose_the_ids(wenheng):
    Path("same.csv").write_text(
        "教师姓名,1、学生的姓名：,答案\n李,王伟,光能\n李,王伟,水\n李,,氧气\n", "utf-8"
    )
    wenheng("compare", "same.csv", "--against", "model.txt", *BOTH)
    assert set(shown(".ranking tbody th")) == {"王伟 (Row 2)", "王伟 (Row 3)", "Row 4"}
    wenheng("compare", "answers.csv", "--against", "model.txt", "--id-column", "学号", *BOTH)
    assert not any(name in Path("r.html").read_text("utf-8") for name in ANSWERS)


def test_keywords_can_be_pivoted_and_programs_keep_their_columns(wenheng):
    wenheng("keywords", "folder", "--top", 3, *BOTH, "-o", "plain.xlsx")
    book = sheets()
    pivoted = book["One keyword a row"]["Keyword"].value_counts().to_dict()
    totals = book["Keywords"].set_index("Keyword")
    assert pivoted == totals["Texts with it as a keyword"].to_dict()
    assert totals["Texts with it"]["早餐"] == sum("早餐" in text for text in [*TEXTS, TEXTS[0]])
    (plain,) = sheets("plain.xlsx").values()
    assert plain.columns.tolist() == ["姓名", "门店", "评价", "类别", "keywords"]


def test_a_list_that_is_cut_short_says_where_the_rest_is(wenheng):
    wenheng("keywords", "folder", "--report", "r.html")
    assert "Showing 30 of 49. For all of them, add --report" in shown(".cut")[-1]
    wenheng("keywords", "folder", *BOTH)
    assert shown(".cut")[-1] == "Showing 30 of 49. The workbook has them all."


def test_topics_are_renamed_in_the_workbook_and_applied_to_another_file(wenheng):
    topics = ("topics", "folder", "--count", 3)
    wenheng(*topics, "--report", "first.xlsx", "--language", "zh")
    book = openpyxl.load_workbook("first.xlsx")
    book["话题"]["A2"], book["话题"]["A3"], book["话题"]["A4"] = "餐饮", "设施", "设施"
    book.save("first.xlsx")
    texts = [f"{text}啊" for text in (COOLING[0], BREAKFAST[0], PARKING[0])] + ["量子力学"]
    pd.DataFrame({"评价": texts}).to_csv("next.csv", index=False)
    options = ("--edits", "first.xlsx", "--apply", "next.csv", "--format", "jsonl")
    rows = wenheng(*topics, *options, *BOTH).rows
    assert [row["topic"] for row in rows] == ["设施", "餐饮", "设施", None]
    assert sheets()["Topics"].to_numpy()[:, :2].tolist() == [["设施", 2], ["餐饮", 1]]


def test_duplicates_and_matches(wenheng):
    wenheng("duplicates", "folder", *BOTH)
    book = sheets()
    assert book["Each text"]["Duplicate of"].tolist()[-1] == "客人0号"
    assert len(book["Without duplicates"]) == book["Each text"]["Result"].tolist().count("Kept")
    shutil.copytree(Path(__file__).parents[2] / "examples", "examples")
    lists = ("examples/customers.csv", "--against", "examples/companies.csv", "--top", 1)
    rows = wenheng("duplicates", *lists, *BOTH, "--format", "jsonl").rows
    assert sheets()["Matches"]["Match: 全称"].tolist() == [row["全称"] or "" for row in rows]
    assert len(shown("#unmatched li")) == [row["b"] for row in rows].count(None) > 0


def test_a_sheet_is_labelled_from_its_own_rows_or_from_another_file(wenheng):
    rows = wenheng("label", "folder", *BOTH, "--format", "jsonl").rows
    expected = ["早餐"] * 20 + ["停车"] * 16 + ["空调"] * 12 + ["早餐"]
    assert [row["label"] for row in rows] == expected
    assert [row["confidence"] is None for row in rows] == [bool(row["类别"]) for row in rows]
    assert "Tested on 36 of your examples" in shown("header")[0]
    options = ("--examples", "folder", "--label-column", "类别", "--format", "jsonl", "--lines")
    assert wenheng("label", *options, stdin="停车场没有车位").rows[0]["label"] == "停车"


def test_several_labels_are_filled_in_and_a_full_sheet_is_refused(wenheng):
    table = pd.read_csv("folder/in.csv").replace({"类别": {"停车": "停车,设施"}})
    table.to_csv("several.csv", index=False)
    rows = wenheng("label", "several.csv", "--multi-label", *BOTH, "--format", "jsonl").rows
    assert set(rows[20]["labels"]) == set(rows[21]["labels"]) == {"停车", "设施"}
    assert len(sheets()["One label a row"]) == sum(len(row["labels"]) for row in rows)
    table.dropna().to_csv("full.csv", index=False)
    assert "an empty one to fill" in wenheng("label", "full.csv", status=1).stderr


def test_the_worst_confusions_and_every_doubted_row_are_given(wenheng):
    rows = [(f"word{n}x thing{n}y {k}", f"c{n}") for n in range(44) for k in range(6)]
    pd.DataFrame(rows, columns=["text", "label"]).to_csv("train.csv", index=False)
    wenheng("train", "train.csv", "-o", "model")
    wrong = [(f"word{n + 1}x", f"c{n}") for n in range(0, 44, 2) for _ in range(n + 1)]
    pd.DataFrame(wrong, columns=["text", "label"]).to_csv("test.csv", index=False)
    wenheng("evaluate", "test.csv", "--model", "model", *BOTH)
    assert shown(".confusions td")[:6] == ["c42", "c43", "43", "c40", "c41", "41"]
    assert set(shown(".matrix thead th")) - {""} == {f"c{n}" for n in range(24, 44)}
    assert shown(".cut")[-1].startswith(f"Showing 30 of {len(wrong)}.")
    assert len(sheets()["Rows to check"]) == len(wrong)
    wenheng("classify", "model", "test.csv", *BOTH)
    assert sheets()["By label"].to_numpy()[0, :2].tolist() == ["c43", 43]


def test_a_text_that_is_applied_again_keeps_its_topic(wenheng):
    topics = ("topics", "folder", "--clauses", "--format", "jsonl")
    assert wenheng(*topics, "--apply", "folder").rows == wenheng(*topics).rows


def test_why_a_file_was_not_read_is_in_the_language_that_the_texts_chose(wenheng, monkeypatch):
    Path("folder/小王.docx").write_bytes(b"PK\3\4 cut short")
    wenheng("words", "folder", *BOTH, "--language", "zh", status=INCOMPLETE)
    in_chinese = shown("#skipped li")
    monkeypatch.setenv("WENHENG_LANGUAGE", "C")
    said = wenheng("words", "folder", *BOTH, status=INCOMPLETE).stderr
    assert shown("#skipped li") == in_chinese
    assert said.count("小王.docx") == 1 and in_chinese[0] not in said


def test_a_report_names_its_sheet_its_blank_texts_and_what_a_number_is(wenheng):
    texts = [*TEXTS, "", ""]
    table = pd.DataFrame({"编号": range(1, 51), "星级": [5, 1, 5, 3, 2] * 10, "评价": texts})
    table.to_excel("in.xlsx", sheet_name="三月", index=False)
    wenheng("topics", "in.xlsx", "--by", "星级", "--count", "3", *BOTH)
    assert "in.xlsx, sheet “三月”: 50 rows" in shown("#read li")[0]
    assert "2 texts are blank" in shown("header")[0]
    assert {name.split()[0] for name in shown(".quotes small")} == {"编号"}
    book = sheets()
    assert list(book["Each text"].columns[:3]) == list(table.columns)
    groups = book["By group"]
    assert groups["Group"].astype(int).tolist() == [1, 2, 3, 5] * 3
    counts = book["Each text"].value_counts(["Topic", "星级"])
    assert all(counts.get((topic, int(n)), 0) == size for topic, n, size, _ in groups.to_numpy())


@pytest.mark.parametrize("command", ["words", "keywords", "topics"])
def test_a_group_that_is_a_bare_number_is_headed_with_its_column(wenheng, command):
    pd.DataFrame({"评价": TEXTS, "星级": ["5", "4.5", "未评"] * 16}).to_csv("in.csv", index=False)
    wenheng(command, "in.csv", "--by", "2", "--report", "r.html")
    page = shown("body")[0]
    assert all(heading in page for heading in ("星级 5", "星级 4.5", "未评"))
    assert "星级 未评" not in page


def test_lines_have_no_english_heading_in_a_chinese_workbook(wenheng):
    Path("lines.txt").write_text("送餐太慢\n味道不错\n送餐太慢\n", "utf-8")
    wenheng("duplicates", "lines.txt", "--lines", *BOTH, "--language", "zh")
    assert sheets()["去重后"]["文本"].tolist() == ["送餐太慢", "味道不错"]
    assert shown("#read li") == ["lines.txt：3 行"]


def test_topics_are_applied_to_the_lines_of_a_document(wenheng):
    Path("new.txt").write_text("\n".join([BREAKFAST[0], PARKING[0]]), "utf-8")
    applying = ("topics", "folder", "--count", "3", "--apply-lines", "--format", "jsonl")
    assert len({row["topic"] for row in wenheng(*applying, "--apply", "new.txt").rows}) == 2
    assert "need --apply" in wenheng(*applying, status=1).stderr


def test_a_report_names_the_scanned_pages_that_it_lacks(wenheng, monkeypatch):
    monkeypatch.setenv("WENHENG_LANGUAGE", "C")
    Path("a.pdf").write_bytes(pdf_pages(column(wrap(ORCHARD, 25)), PICTURE))
    wenheng("words", "a.pdf", *BOTH)
    (line,) = shown("#skipped li")
    assert line.startswith("a.pdf：") and "OCR" in line and "2" in line and "pages" not in line
