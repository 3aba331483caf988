import gzip
import io

import openpyxl
import pytest

from wenheng.core.messages import LANGUAGES, speaking
from wenheng.service import limits
from wenheng.service.intake.uploads import read_upload


def upload(desk, name, data, **parameters):
    data = data.encode() if isinstance(data, str) else data
    return desk.client.post("/api/upload", files={"file": (name, data)}, params=parameters)


def workbook(**sheets):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(saved)
    return saved.getvalue()


def test_uploads_as_users_save_them(desk, remote):
    subscription = desk.subscribe(remote().url)
    table = "标题,正文,链接\r\n足球联赛,主队客场夺冠,https://a.example/1\r\n,楼盘开盘均价,\r\n"
    assert upload(desk, "新闻.csv", table.encode("gbk")).json()["new"] == 2
    assert upload(desk, "again.csv", table.encode("utf-8-sig")).json()["new"] == 0
    first = desk.get("items")[1]
    assert (first["title"], first["link"]) == ("足球联赛", "https://a.example/1")
    assert upload(desk, "lines.txt", "篮球决赛\n\n别墅租金\n").json()["new"] == 2
    assert upload(desk, "book.xlsx", workbook(A=[["text"], ["门将进球"]])).json()["new"] == 1
    assert desk.counts(subscription) == {}


def test_row_numbers_clash_with_no_other_file_and_no_posted_id(desk):
    for text, new in (("足球联赛", 1), ("楼盘开盘", 1), ("楼盘开盘", 0)):
        assert upload(desk, "a.csv", f"序号,正文\n1,{text}\n").json()["new"] == new
    assert desk.post("items", [{"id": 1, "text": "篮球决赛"}])["new"] == 1
    assert desk.get("items/1")["text"] == "篮球决赛"
    assert upload(desk, "a.csv", "id,text\n1,篮球决赛\nx9,别墅\nx9,公寓\n").json()["new"] == 2
    assert desk.get("items/x9")["text"] == "别墅"


@pytest.mark.parametrize("heading", ["原文链接", "Source URL", "出处"])
def test_links_are_kept_under_any_heading_and_the_rest_is_named(desk, heading):
    row = "https://a.example/1.png,足球联赛,主队夺冠,https://a.example/1,甲"
    (table,) = upload(desk, "a.csv", f"封面,标题,正文,{heading},作者\n{row}\n").json()["tables"]
    assert (table["text_columns"], table["link_column"]) == (["标题", "正文"], heading)
    assert table["unread_columns"] == ["封面", "作者"]
    assert desk.get("items")[0]["link"] == "https://a.example/1"


def test_every_sheet_is_read_or_named(desk):
    book = workbook(
        一月=[["标题", "正文"], ["足球", "门将进球"]],
        二月=[["题目", "内容"], ["楼盘", "别墅开盘"], ["篮球", "主队夺冠"]],
        名单=[["甲", "乙", "丙"], *[["张三李四王五", "一二三四五六", "七八九"]] * 30],
    )
    receipt = upload(desk, "a.xlsx", book).json()
    read = [(table["name"], table["items"]) for table in receipt["tables"]]
    assert read == [("a.xlsx[一月]", 1), ("a.xlsx[二月]", 2)]
    (note,) = receipt["notes"]
    assert "名单" in note
    assert desk.get("uploads")["uploads"][0]["tables"] == receipt["tables"]
    upload(desk, "a.xlsx", book, sheet="名单", text_column=["甲", "乙", "丙"])
    last = desk.get("items")[0]
    assert (last["title"], last["text"]) == ("张三李四王五", "一二三四五六\n七八九")


def test_bad_uploads_are_refused(desk, monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 10_000)
    assert upload(desk, "a.csv.gz", gzip.compress(b"text\n" + b"ab\n" * 10**6)).status_code == 422
    assert upload(desk, "a.xlsx", b"PK\x03\x04 and nothing more").status_code == 422
    assert desk.get("status")["items"] == desk.get("uploads")["total"] == 0


def test_a_refused_upload_gets_advice_that_needs_no_command_line(desk):
    for name, data, ending in (
        ("a.csv", b"a,b\n1,2\n", 'or give one column the heading "text"'),
        ("a.csv", b"text,uid,uuid\na,1,2\n", '; give one column the heading "id"'),
        ("a.csv", b"text,n\na,1,2\n", "put quotes around a cell that holds ','"),
        ("a.txt", b"a\0" * 50, "it is not text; save it as UTF-8"),
        ("a.txt", bytes(range(128, 256)) * 3, "; save it as UTF-8"),
        ("a.txt", b"a\n" + b"b" * 100_001, "the text of item 2 has over 100,000 characters"),
    ):
        detail = upload(desk, name, data).json()["detail"]
        assert detail.endswith(ending)
        assert "--" not in detail and "=" not in detail


@pytest.mark.parametrize("language", LANGUAGES)
def test_notes_do_not_name_the_columns_again(language):
    rows = [["正文", "编辑意见"], ["足球联赛主队夺冠", "这一条需要再核实一下来源"]]
    with speaking(language):
        plain = read_upload(workbook(A=rows), "a.xlsx")
        titled = read_upload(workbook(A=[["三月汇总"], *rows]), "a.xlsx")
    assert plain.tables[0].unread_columns == ["编辑意见"] and plain.notes == []
    (note,) = titled.notes
    assert "3" in note and "正文" not in note and "编辑意见" not in note
