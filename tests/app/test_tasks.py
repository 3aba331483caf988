"""Each task, from dropped files to its report and workbook."""

import io
from contextlib import closing

import openpyxl
import pytest

from wenheng.app import orders
from wenheng.app.private_folder import PrivateFolder
from wenheng.app.tasks import in_page_terms, tasks
from wenheng.cli import main
from wenheng.core.messages import speaking

# What each example's report must have found, in Chinese and in English.
FINDINGS = {
    "words": ("早餐", "breakfast"),
    "keywords": ("停车场", "breakfast"),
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


def preview(app, given, by_line=True, choices=(), **more):
    body = {"input": given, "by_line": by_line, "choices": list(choices), **more}
    return app.post("preview", body)


@pytest.fixture(scope="module")
def home():
    with closing(PrivateFolder()) as folder:
        yield folder


@pytest.fixture
def run_here(home, monkeypatch):
    """Runs an order's command in this process, which is far quicker. Gives the page and cells."""

    def run(order):
        folder = home.new_folder()
        arguments = orders.prepare(order, home, folder)
        monkeypatch.chdir(folder / orders.INPUTS)
        assert main(arguments) == 0
        page = (folder / orders.REPORT).read_text("utf-8")
        return page, cells((folder / orders.WORKBOOK).read_bytes())

    return run


def pile_of(home, name, content, **choices):
    pile = home.new_folder()
    (pile / name).write_text(content, "utf-8")
    return orders.Input(pile=pile.name, **choices)


@pytest.mark.parametrize("language", ["zh", "en"])
@pytest.mark.parametrize("task", tasks())
def test_every_example_gives_its_report_and_workbook(home, run_here, task, language):
    with speaking(language):
        report, written = run_here(orders.example_order(task, home))
    found = FINDINGS[task][language == "en"]
    assert f'<html lang="{language}' in report
    assert found in report
    assert any(found in cell for cell in written)
    assert "wenheng-app-" not in report


def test_a_job_speaks_the_language_of_the_browser(app, monkeypatch):
    monkeypatch.setitem(app.client.headers, "Accept-Language", "zh")
    status = app.run(app.post("tasks/words/example"))
    assert status["state"] == "done"
    assert "最常见的词是：早餐" in app.result(status, "report.html").text


def test_lists_are_matched_by_their_names_and_not_their_addresses(app):
    sheet = "地址,企业名称\n海淀区中关村大街二十八号,星河\n浦东新区世纪大道二百号,云杉\n"
    given = app.drop({"名录.csv": sheet})
    assert preview(app, given)["text"] == ["地址"]
    assert preview(app, given, of_names=True)["input"] == {"text": ["企业名称"]}
    assert preview(app, given | {"text": ["地址"]}, of_names=True)["text"] == ["地址"]
    questions = app.drop({"提问.csv": "姓名,问题\n甲,怎样退款\n乙,何时发货\n"})
    assert preview(app, questions, of_names=True)["text"] == ["问题"]


def test_the_second_list_keeps_its_header_where_the_first_has_none(home, run_here):
    inputs = {
        "": pile_of(home, "客户.csv", "青禾农业\n蓝桥软件\n", header=False),
        "--against": pile_of(home, "名录.csv", "号,名称\n1,蓝桥软件\n", text=["名称"]),
    }
    _, written = run_here(orders.Order(task="match", inputs=inputs))
    assert "1 of 2 rows have a match in the second list." in written


def test_a_pasted_list_is_matched_line_by_line(home, run_here):
    inputs = {
        "": pile_of(home, "客户.csv", "编号,名称\n1,青禾农业\n2,蓝桥软件\n"),
        "--against": pile_of(home, "名录.txt", "蓝桥软件\n青禾农业有限公司\n", lines=True),
    }
    _, written = run_here(orders.Order(task="match", inputs=inputs))
    assert "2 of 2 rows have a match in the second list." in written
    assert "Only the second has “有限公司”" in written


def test_a_model_answer_stays_whole_beside_pasted_lines(home, run_here):
    inputs = {
        "": pile_of(home, "作答.txt", "制造有机物\n释放氧气\n", lines=True),
        "--against": pile_of(home, "答案.txt", "制造有机物。\n释放氧气。\n"),
    }
    assert (
        "Answers against the model answer" in run_here(orders.Order(task="mark", inputs=inputs))[1]
    )


def test_the_preview_of_a_folder_names_its_files(app):
    shown = preview(app, app.drop({"班/1.txt": "春天", "班/2.doc": b"old", "班/3.txt": "秋天"}))
    first, (name, reason), last = shown["rows"]
    assert (first, name, last) == (["1.txt", "春天"], "2.doc", ["3.txt", "秋天"])
    assert reason.startswith("⚠") and "wenheng-app-" not in reason


def test_advice_that_the_page_cannot_follow_is_left_out():
    label = tasks()["label"]
    assert in_page_terms("只有一类；至少要两类；请用 --open-set", label) == "只有一类；至少要两类"
    assert "--" not in in_page_terms("two; add --multi-label, or --single-label if not", label)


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
def test_names_of_files_and_columns_stay_names(home, run_here, name):
    sheet = "--help,=1+1\n固态电池量产,x\n固态电池涨价,y\n"
    given = pile_of(home, name, sheet, text=["--help"], header=True)
    assert "电池" in run_here(orders.Order(task="words", inputs={"": given}))[0]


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
