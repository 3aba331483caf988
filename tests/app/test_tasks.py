"""Each task, from dropped files to its report and workbook."""

import io

import openpyxl
import pytest

from wenheng.app.tasks import tasks

# What each example's report must have found, in Chinese and in English.
FINDINGS = {
    "words": ("早餐", "breakfast"),
    "keywords": ("固态电池", "study rooms"),
    "topics": ("隔音", "noise"),
    "duplicates": ("地铁五号线", "southern extension"),
    "match": ("宁波远帆物流有限公司", "Leeds Far Sail Logistics Ltd"),
    "copies": ("02号.txt", "02.txt"),
    "mark": ("叶绿体", "chloroplasts"),
    "label": ("发票", "invoice"),
}


def workbook(sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def cells(content):
    book = openpyxl.load_workbook(io.BytesIO(content))
    return {str(cell) for sheet in book for row in sheet.values for cell in row}


def preview(app, given, by_line=True, choices=()):
    return app.post("preview", {"input": given, "by_line": by_line, "choices": list(choices)})


@pytest.mark.parametrize("language", ["zh", "en"])
@pytest.mark.parametrize("task", tasks())
def test_every_example_gives_its_report_and_workbook(app, task, language, monkeypatch):
    monkeypatch.setitem(app.client.headers, "Accept-Language", language)
    status = app.run(app.post(f"tasks/{task}/example"))
    report = app.result(status, "report.html").text
    found = FINDINGS[task][language == "en"]
    assert status["state"] == "done"
    assert f'<html lang="{language}' in report
    assert found in report
    assert any(found in cell for cell in cells(app.result(status, "workbook.xlsx").content))
    assert "wenheng-app-" not in report


def test_where_the_command_would_ask_the_preview_chooses(app):
    rows = [
        ["甲", "乙"],
        *([f"第{n}家分店的位置很方便", f"第{n}间房的隔音很差，整夜睡不着"] for n in range(9)),
    ]
    given = app.drop({"调查.xlsx": workbook({"一月": rows, "二月": rows})})
    shown = preview(app, given | {"header": True})
    assert shown["input"] == {"sheet": "一月", "text": ["乙"]}
    assert (shown["sheets"], shown["is_guess"]) == (["一月", "二月"], True)
    order = {"task": "words", "inputs": {"": given | shown["input"] | {"header": True}}}
    assert "隔音" in app.result(app.run(order), "report.html").text


def test_a_partly_filled_column_is_taken_for_the_labels(app):
    sheet = "内容,城市,处理组\n退款没到,甲,财务\n要退款,乙,财务\n没发货,甲,仓库\n快发货,乙,\n"
    shown = preview(app, app.drop({"留言.csv": sheet}), choices=["label"])
    assert shown["input"] == {"label": "处理组"}


def test_a_lone_document_is_split_into_lines_where_the_task_needs_many_texts(app):
    given = app.drop({"a.txt": "第一行\n第二行\n".encode("gbk")})
    assert preview(app, given)["rows"] == [["第一行"], ["第二行"]]
    assert len(preview(app, given, by_line=False)["rows"]) == 1
    assert len(preview(app, given | {"lines": False})["rows"]) == 1


def test_an_unreadable_file_is_named_as_the_user_knows_it(app):
    given = app.drop({"旧.doc": b"old"})
    answer = app.client.post("/api/preview", json={"input": given, "by_line": True, "choices": []})
    assert answer.json()["detail"].startswith("旧.doc: ")
    status = app.run(
        {"task": "words", "inputs": {"": app.drop({"旧.doc": b"old", "b.txt": "电池"})}}
    )
    assert status["state"] == "incomplete"
    assert "旧.doc" in app.result(status, "report.html").text


@pytest.mark.parametrize("name", ["--help.csv", "wenheng.py.csv", "report.html.csv", "a b&c%.csv"])
def test_names_of_files_and_columns_stay_names(app, name):
    given = app.drop({name: "--help,=1+1\n固态电池量产,x\n固态电池涨价,y\n"})
    order = {"task": "words", "inputs": {"": given | {"text": ["--help"], "header": True}}}
    assert "电池" in app.result(app.run(order), "report.html").text


def test_a_dropped_module_is_read_and_not_run(app):
    status = app.run(
        {"task": "words", "inputs": {"": app.drop({"typer.py": "raise SystemExit(9)"})}}
    )
    assert "raise" in app.result(status, "report.html").text


def test_a_failure_speaks_of_the_page_and_not_of_options(app):
    status = app.run({"task": "topics", "inputs": {"": app.drop({"a.txt": "只有一条"})}})
    assert status["state"] == "failed"
    assert "“Each line is a text of its own”" in status["problem"]
    assert "--" not in status["problem"]


def test_a_missing_input_is_named(app):
    order = {"task": "mark", "inputs": {"": app.drop({"a.txt": "答案"})}}
    assert "The model answer" in app.client.post("/api/jobs", json=order).json()["detail"]
