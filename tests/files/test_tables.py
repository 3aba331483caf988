"""JSON, workbooks and Parquet."""

import datetime
import io
import json
import zipfile

import pandas as pd
import pytest
import xlsxwriter
import xlwt

from tests.files.samples import saved, xlsx, zipped
from wenheng.core.errors import InputError
from wenheng.files import Reader

ROWS = [{"id": "007", "text": "电池"}, {"id": "008", "text": "比赛"}]
GRID = [["id", "text"], ["007", "电池"], ["008", "比赛"]]
FRAME = pd.DataFrame(ROWS)


def read(data, name, **options):
    return Reader(**options).read_bytes(data.encode() if isinstance(data, str) else data, name)


def pairs(records):
    return [{"id": i, "text": t} for i, t in zip(records.ids, records.texts, strict=True)]


@pytest.mark.parametrize("name", ["a.json", "a.jsonl", "stdin"])
@pytest.mark.parametrize(
    "content",
    [
        "\n\n".join(map(json.dumps, ROWS)),
        "\n".join(json.dumps(row, indent=2) for row in ROWS),
        json.dumps(ROWS),
        json.dumps({"code": 0, "message": "ok", "data": {"total": 2, "list": ROWS}}),
        json.dumps({"result": {"items": ROWS}, "took": 3}),
        json.dumps({"title": "五月", "articles": ROWS, "links": [{"rel": "next"}]}),
        json.dumps({"007": "电池", "008": "比赛"}),
        json.dumps({"007": {"text": "电池"}, "008": {"text": "比赛"}}),
        json.dumps(FRAME.to_dict("list")),
        FRAME.to_json(),
        FRAME.to_json(orient="table"),
        FRAME.to_json(orient="split"),
    ],
)
def test_the_shapes_of_json(content, name):
    assert pairs(read(content, name)) == ROWS


def test_json_with_mixed_types_and_missing_keys():
    lines = [
        '{"id": 12345678901234567890123, "text": 12.5, "label": 1}',
        '{"id": "007", "text": NaN, "label": ["体育"]}',
        '{"text": ["一段", "两段"], "label": " 房产 ", "late": true}',
        '{"id": 4.0, "text": "半个\\ud83d"}',
    ]
    records = read("\n".join(lines), "a.jsonl", labelled=True)
    assert records.ids == ["12345678901234567890123", "007", "a.jsonl:3", "4"]
    assert records.texts == ["12.5", "", "一段\n两段", "半个\ufffd"]
    assert records.labels == ["1", "体育", "房产", ""]
    assert records.own_columns()["late"] == [None, None, True, None]


def test_one_record_with_a_list_inside_is_one_record():
    assert read('{"text": "电池", "keywords": [{"text": "电"}]}\n', "a.jsonl").texts == ["电池"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{"text": "a"}\n' * 20_000 + '{"text": "b"\n', "line 2000[12] is not valid JSON"),
        ("[" * 100_000, "nests too deeply"),
        ('[["a", "b"]]', "must be an object"),
    ],
    ids=["cut short", "deep", "lists"],
)
def test_bad_json(content, message):
    with pytest.raises(InputError, match=message):
        read(content, "a.jsonl")


def test_a_sheet_with_a_merged_title_numbers_dates_and_merged_labels():
    day = datetime.date(2024, 5, 1)
    rows = [
        [],
        [None, "五月反馈汇总"],
        [None, "编号", "内容", "类别", "日期"],
        [None, 20240501001, "登录失败", "故障", day],
        [None, "007", 404, None, day],
        [],
        [None, 3, "很好用", " 表扬 "],
    ]

    def merge(book):
        book.active.merge_cells("B2:E2")
        book.active.merge_cells("D4:D5")

    records = read(xlsx({"Sheet1": rows}, merge), "a.xlsx", labelled=True)
    assert records.ids == ["20240501001", "007", "3"]
    assert records.texts == ["登录失败", "404", "很好用"]
    assert records.labels == ["故障", "故障", "表扬"]
    assert records.column("日期") == ["2024-05-01", "2024-05-01", ""]


def test_a_header_of_two_rows_with_merged_cells():
    def merge(book):
        for cells in ("A1:A2", "B1:C1", "D1:D2"):
            book.active.merge_cells(cells)

    rows = [
        ["编号", "投诉人", None, "投诉内容"],
        [None, "姓名", "住址"],
        [7, "张三", "东街", "太吵"],
    ]
    records = read(xlsx({"a": rows}, merge), "a.xlsx")
    assert records.names == ["编号", "姓名", "住址", "投诉内容"]
    assert (records.ids, records.texts) == (["7"], ["太吵"])


def test_a_preview_shows_the_choices_and_asks_nothing(tmp_path):
    unclear = [["姓名", "感想", "分数"], ["张三", "很好", 5], ["李四", "一般", 3]]
    (tmp_path / "a.doc").write_bytes(b"")
    (tmp_path / "b.xlsx").write_bytes(xlsx({"五月": GRID, "六月": GRID, "七月": unclear}))
    first = Reader().preview(tmp_path, rows=1)
    assert (first.files, first.sheet, first.sheets) == (2, "五月", ["五月", "六月", "七月"])
    assert ([first.columns, *first.rows], first.roles.text) == (GRID[:2], ("text",))
    last = Reader(sheet="七月").preview(tmp_path)
    assert (last.columns, last.roles, last.has_header) == (unclear[0], None, True)
    (tmp_path / "a.txt").write_bytes(b"hello")
    document = Reader().preview(tmp_path)
    assert (document.is_table, document.rows[0][-1]) == (False, "hello")


def test_the_one_sheet_with_text_is_chosen():
    def hide(book):
        book["旧"].sheet_state = "hidden"

    data = xlsx({"说明": [["请勿修改"]], "旧": GRID[:2], "数据": GRID, "Sheet3": []}, hide)
    records = read(data, "a.xlsx")
    assert pairs(records) == ROWS
    assert records.notes == [
        "a.xlsx: columns read as text: text; sheet read: 数据; sheets left out: 旧, 说明"
    ]


def test_several_sheets_need_a_choice():
    data = xlsx({"五月": GRID[:2], "六月": GRID[::2]})
    with pytest.raises(InputError, match=r"五月, 六月.*sheet="):
        read(data, "a.xlsx")
    with pytest.raises(InputError, match="sheet="):
        read(xlsx({"首页": GRID, "续页": GRID[1:]}), "a.xlsx")
    with pytest.raises(InputError, match="no sheet '七月'"):
        read(data, "a.xlsx", sheet="七月")
    assert read(data, "a.xlsx", sheet="六月").ids == read(data, "a.xlsx", sheet="2").ids == ["008"]
    both = read(data, "a.xlsx", sheet="*")
    assert (pairs(both), both.column("sheet")) == (ROWS, ["五月", "六月"])


@pytest.mark.parametrize(
    "other",
    [
        [["时间", "弹幕内容"], [3, "这段配乐好听"], [9, "画面太美了"]],
        [["这段配乐很好听，画面也太美了"]] * 20,
    ],
    ids=["other names", "no header"],
)
def test_a_second_sheet_of_texts_needs_a_choice_whatever_its_columns(other):
    data = xlsx({"弹幕": other, "评论": [["楼层", "内容", "点赞数"], [1, "期待下一期", 5]]})
    with pytest.raises(InputError, match=r"弹幕, 评论.*sheet="):
        read(data, "a.xlsx")


def test_a_sheets_rows_have_the_numbers_that_excel_shows():
    rows = [
        [],
        [None, "五月汇总"],
        [],
        [None, "内容", "分数"],
        [None, "电池", 1],
        [],
        [None, "比赛", 2],
    ]
    assert read(xlsx({"a": rows}), "a.xlsx").ids == ["a.xlsx:5", "a.xlsx:7"]


def test_a_formula_with_no_stored_value_is_refused_only_where_it_is_needed():
    rows = [[None, "text", "length"], [None, "电池", "=LEN(B2)"]]
    assert read(xlsx({"a": rows}), "a.xlsx").texts == ["电池"]
    data = xlsx({"a": rows, "b": [*rows, [None, '=B2&"续航"', 4]]})
    assert read(data, "a.xlsx", sheet="a").texts == ["电池"]
    with pytest.raises(InputError, match="row 3 of text is a formula with no stored value"):
        read(data, "a.xlsx", sheet="b")


def test_the_0_that_xlsxwriter_stores_for_a_formula_is_no_value():
    def texts(*value):
        file = io.BytesIO()
        with xlsxwriter.Workbook(file) as book:
            sheet = book.add_worksheet()
            sheet.write_column(0, 27, ["text", 0])
            sheet.write_formula(2, 27, '=AB2&"电池"', None, *value)
        return read(file.getvalue(), "a.xlsx").texts

    assert texts("0电池") == ["0", "0电池"]
    with pytest.raises(InputError, match="row 3 of text is a formula with no stored value"):
        texts()


def test_a_formula_whose_value_is_stored_is_read_even_if_that_is_empty():
    sheet = (
        '<worksheet xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"><sheetData>'
        + "".join(
            f'<row r="{row}"><c r="A{row}" t="str"><f>B1</f><v>{value}</v></c></row>'
            for row, value in enumerate(["text", "", "电池"], 1)
        )
        + "</sheetData></worksheet>"
    )
    with zipfile.ZipFile(io.BytesIO(xlsx({"a": GRID}))) as book:
        members = {name: book.read(name) for name in book.namelist()}
    assert read(zipped(members | {"xl/worksheets/sheet1.xml": sheet}), "a.xlsx").texts == ["电池"]


@pytest.mark.parametrize("start", ["<div>", "<style>td {color: red}</style>", "<!-- 导出 -->"])
def test_an_exported_web_page_may_start_with_any_tag(start):
    assert pairs(read(start + FRAME.to_html(index=False), "a.xls")) == ROWS


def test_a_web_archive_named_xls_is_refused():
    with pytest.raises(InputError, match=r"save it as \.xlsx"):
        read("MIME-Version: 1.0\nContent-Type: multipart/related\n\n<table><tr><td>a", "a.xls")


def test_xls_and_what_passes_for_it():
    book = xlwt.Workbook()
    sheet = book.add_sheet("a")
    for line, row in enumerate(GRID):
        for place, cell in enumerate(row):
            sheet.write(line, place, cell)
    for data in (saved(book), FRAME.to_html(index=False).encode("gbk"), xlsx({"a": GRID})):
        assert pairs(read(data, "a.xls")) == ROWS


@pytest.mark.parametrize("name", ["a.xlsx", "a.ods", "a.xlsb"])
@pytest.mark.parametrize("member", ["content.xml", "xl/workbook.bin"])
def test_other_kinds_of_workbook_are_refused(name, member):
    with pytest.raises(InputError, match=r"save it as \.xlsx"):
        read(zipped({member: "", "xl/styles.xml": ""}), name)


def test_each_use_of_a_shared_string_counts_towards_the_limit():
    def repeated(times):
        file = io.BytesIO()
        with xlsxwriter.Workbook(file) as book:
            book.add_worksheet().write_column(0, 0, ["text", *["电" * 10_000] * times, *"ab" * 99])
        return file.getvalue()

    assert len(read(repeated(20), "a.xlsx", max_unpacked=1 << 20)) == 218
    with pytest.raises(InputError, match="over the limit of 1 MB"):
        read(repeated(40), "a.xlsx", max_unpacked=1 << 20)


def test_a_sheet_is_never_left_out_of_all_in_silence():
    data = xlsx({"五月": GRID, "六月": [["id", "姓名", "感想"], [1, "张三", "很好"]]})
    with pytest.warns(UserWarning, match=r"skipped .*\[六月\].*sheet= and text_columns="):
        assert pairs(read(data, "a.xlsx", sheet="*")) == ROWS


def test_merged_cells_and_line_breaks_in_an_exported_web_page():
    page = (
        "<table><tr><td colspan=2>id<td>label<td>text"
        "<tr><td>1<td>甲<td rowspan=2>好<td>one<br>two<tr><td>2<td>乙<td>three</table>"
    )
    records = read(page, "a.xls", labelled=True)
    assert (records.texts, records.labels) == (["one\ntwo", "three"], ["好", "好"])


def test_a_body_that_first_comes_late_in_json_is_read():
    content = '{"title": "a"}\n' * 20_000 + '{"title": "b", "text": "c"}\n'
    assert read(content, "a.jsonl").texts[-2:] == ["a", "b\nc"]


def test_a_short_field_is_not_taken_for_the_text_beside_a_nested_one():
    with pytest.raises(InputError, match="text_columns="):
        read('{"post": {"text": "电池"}, "lang": "zh"}\n' * 2, "a.jsonl")


def test_a_stray_far_cell_is_refused_before_it_takes_all_memory():
    def stray(book):
        book.active["XFD1048576"] = "x"

    def styled(book):
        book.active["XFD1048576"].number_format = "0.00"

    with pytest.raises(InputError, match="stray cells"):
        read(xlsx({"a": GRID}, stray), "a.xlsx")
    assert pairs(read(xlsx({"a": GRID}, styled), "a.xlsx")) == ROWS


def test_parquet():
    file = io.BytesIO()
    FRAME.assign(label=pd.Categorical(["科技", None])).to_parquet(file)
    records = read(file.getvalue(), "a.parquet", labelled=True)
    assert (pairs(records), records.labels) == (ROWS, ["科技", ""])
    with pytest.raises(InputError, match="limit"):
        read(file.getvalue(), "a.parquet", max_unpacked=10)
    with pytest.raises(InputError, match="damaged"):
        read(file.getvalue()[:-20], "a.parquet")


def test_an_object_may_hold_an_array_of_strings():
    assert read('{"items": ["电池", "比赛"], "total": 2}', "a.json").texts == ["电池", "比赛"]


def test_a_frame_or_a_style_in_an_exported_cell_is_no_row_or_text():
    page = "<table><tr><td>id<td>text<tr><td>007<td><table><tr><td>电池</table><tr><td>008<td>比赛"
    assert pairs(read(page + "<style>p {}</style></table>", "a.xls")) == ROWS
