import csv
import datetime
import errno
import io
import json
import os
import sys
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pyarrow import parquet
from python_calamine import CalamineWorkbook
from rich.cells import cell_len

from tests.files.samples import xlsx
from wenheng.core.errors import InputError
from wenheng.files import Reader, Writer
from wenheng.files.write import xlsx as xlsx_output
from wenheng.files.write.overwriting import check_outputs
from wenheng.files.write.terminal import aligned

TABLE_FORMATS = ["csv", "tsv", "xlsx", "jsonl", "json", "parquet"]
FORMULAS = ["=1+1", "+86 电话", "-减号", "@SUM(A1)", " =1+1", "\t=1+1"]
AWKWARD_IN_XML = [*"_&<>' \"\0\r\n\t\ufffe电😀", "_x0041", "&amp;", "]]>"]


class TupleKeyword(NamedTuple):
    text: str
    score: float


@dataclass
class ClassKeyword:
    text: str
    score: float


@pytest.fixture(autouse=True)
def _in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def records_of(content, name="a.csv"):
    return Reader().read_bytes(content.encode(), name)


def csv_rows(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def sheet_rows(path):
    return [[list(row) for row in sheet.values] for sheet in openpyxl.load_workbook(path)]


@pytest.mark.parametrize("extension", TABLE_FORMATS)
def test_a_table_keeps_its_columns_beside_the_results(extension):
    records = records_of('id,text,"a ""note"""\n007,"两\n行, ""引号""",1.50\n008,\t𠮷,\n')
    Writer(f"out.{extension}").write({"score": np.array([0.5, 0.25], np.float32)}, beside=records)
    back = Reader().read(f"out.{extension}")
    assert back.names == ["id", "text", 'a "note"', "score"]
    assert (back.ids, back.texts) == (["007", "008"], records.texts)
    assert (back.column("3"), back.column("score")) == (["1.50", ""], ["0.5", "0.25"])


@pytest.mark.parametrize(
    "keyword", [TupleKeyword, ClassKeyword, lambda t, s: {"text": t, "score": s}]
)
def test_structs_nest_where_they_can_and_read_well_elsewhere(keyword):
    results = {"keywords": [[], [keyword("电池", 0.83333), keyword("续航", 0.5)]]}
    for extension in ("jsonl", "parquet", "csv"):
        Writer(f"out.{extension}").write(results)
    expected = [[], [{"text": "电池", "score": 0.83333}, {"text": "续航", "score": 0.5}]]
    assert Reader().read("out.jsonl").own_columns() == {"keywords": expected}
    assert parquet.read_table("out.parquet").to_pydict() == {"keywords": expected}
    assert csv_rows("out.csv")[2] == ["电池 (0.8333); 续航 (0.5000)"]


def test_names_that_collide(capsys):
    records = records_of("text,label\n电池,旧\n")
    Writer("out.csv").write({"label": ["新"]}, beside=records)
    assert csv_rows("out.csv") == [["text", "label", "label_result"], ["电池", "旧", "新"]]
    Writer(format="jsonl").write({"label": ["新"]}, beside=records)
    printed = json.loads(capsys.readouterr().out)
    assert printed == {"id": "a.csv:2", "text": "电池", "label_input": "旧", "label": "新"}


def test_json_ids_keep_their_type(capsys):
    records = records_of(
        '{"id": 7, "text": "a"}\n{"id": "007", "text": "b"}\n{"text": "c"}', "a.jsonl"
    )
    Writer(format="json").write({}, beside=records)
    assert [row["id"] for row in json.loads(capsys.readouterr().out)] == [7, "007", "a.jsonl:3"]


@pytest.mark.parametrize("extension", TABLE_FORMATS)
def test_columns_and_types_that_come_late_are_not_lost(extension):
    batches = [
        records_of('{"text": "甲", "n": 1, "tags": []}', "a.jsonl"),
        records_of('{"n": "x", "text": "乙", "tags": ["a"], "late": "有"}', "a.jsonl"),
        records_of('{"text": "丙"}', "a.jsonl"),
    ]
    Writer(f"out.{extension}").stream(batches, lambda batch: {"size": [len(batch)]})
    back = Reader().read(f"out.{extension}")
    assert back.texts == ["甲", "乙", "丙"]
    assert (back.column("n"), back.column("late")) == (["1", "x", ""], ["", "有", ""])
    assert back.column("size") == ["1"] * 3


def test_a_long_csv_has_one_header_and_every_row():
    count = 40_000
    Writer("long.csv").write({"n": np.arange(count), "words": [["=a", "b"]] * count})
    lines = Path("long.csv").read_text("utf-8-sig").splitlines()
    assert lines == ["n,words", *(f'{n},"\'=a; b"' for n in range(count))]


def test_a_missing_number_is_an_empty_cell():
    Writer("out.csv").write({"n": [1, 2], "x": [float("nan"), 0.5]})
    assert csv_rows("out.csv")[1:] == [["1", ""], ["2", "0.5"]]


def test_csv_opens_in_excel_and_runs_nothing():
    Writer("out.csv").write({"=name": [*FORMULAS, "-3.5", "a=b"], "n": [-1] * 8})
    assert Path("out.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    texts, numbers = zip(*csv_rows("out.csv"), strict=True)
    assert texts == ("'=name", *(f"'{text}" for text in FORMULAS), "-3.5", "a=b")
    assert set(numbers[1:]) == {"-1"}


@pytest.mark.parametrize("extension", ["csv", "tsv"])
@pytest.mark.parametrize("repeats", [1, 2000], ids=["short", "long enough for Arrow"])
def test_our_own_csv_reads_back_exactly(extension, repeats):
    texts = [*FORMULAS, "@小明", "'@小明", "''=1", "'tis", "-3.5", "'-3.5", "＝全角"] * repeats
    table = {"id": ["-a1"] * len(texts), "text": texts, "=label": texts}
    Writer(f"out.{extension}").write(table)
    back = Reader().read(f"out.{extension}")
    assert (back.names, back.ids, back.texts) == (list(table), table["id"], texts)


def test_xlsx_holds_text_as_text():
    texts = [*FORMULAS, "{=1+1}", "http://a.example", "007", "<r><t>&</t></r>"]
    Writer("out.xlsx").write({"text": texts})
    cells = [row[0] for row in openpyxl.load_workbook("out.xlsx").active.iter_rows(min_row=2)]
    assert [(cell.value, cell.data_type) for cell in cells] == [(text, "s") for text in texts]


@given(st.lists(st.lists(st.sampled_from(AWKWARD_IN_XML))))
def test_any_text_comes_back_from_a_workbook(rows):
    texts = ["".join(row) for row in rows]
    out = io.BytesIO()
    xlsx_output.write_workbook([{"text": texts, "n": [1] * len(texts)}], out)
    book = CalamineWorkbook.from_filelike(io.BytesIO(out.getvalue()))
    sheet = book.get_sheet_by_index(0, load_merged_cells=False)
    assert [text for text, _ in sheet.to_python()[1:]] == texts


def test_each_sheet_has_its_size_its_filter_and_its_cells_formats(monkeypatch):
    monkeypatch.setattr(xlsx_output, "SHEET_ROWS", 2001)
    table = {"day": [datetime.date(2024, 2, 29)] * 2002, "share": [0.25] * 2002}
    late = {"share": [1], "sure": [True]}
    with Path("out.xlsx").open("wb") as out:
        xlsx_output.write_sheets([xlsx_output.Worksheet("表", [table, late], ["share"], True)], out)
    first, second = openpyxl.load_workbook("out.xlsx")
    assert [sheet.auto_filter.ref for sheet in (first, second)] == ["A1:C2001", "A1:C4"]
    assert openpyxl.load_workbook("out.xlsx", read_only=True).active.max_row == 2001
    assert [(cell.value, cell.number_format) for cell in first[2001][:2]] == [
        (datetime.datetime(2024, 2, 29), "yyyy-mm-dd"),
        (0.25, "0.0%"),
    ]
    assert [cell.value for cell in second[4]] == [None, 1, True] and second["C1"].font.bold


def test_a_heading_is_text_that_fits_its_cell():
    Writer("out.xlsx").write({"h" * 40_000: ["a"], 2.5: ["b"]})
    assert sheet_rows("out.xlsx") == [[["h" * 32_767, "2.5"], ["a", "b"]]]


def test_xlsx_keeps_numbers_dates_and_long_ids():
    row = [12, 1.5, datetime.datetime(2024, 5, 1, 8, 30), "电池"]
    Writer("out.xlsx").write(
        {"id": [12345678901234567]},
        beside=Reader().read_bytes(xlsx({"a": [["n", "x", "when", "text"], row]}), "a.xlsx"),
    )
    assert sheet_rows("out.xlsx")[0][1] == [*row, "12345678901234567"]


def test_nothing_is_lost_past_excels_limits(monkeypatch):
    monkeypatch.setattr(xlsx_output, "SHEET_ROWS", 3)
    long = "电" * 40_000
    Writer("out.xlsx").write({"text": ["甲", "乙", long]})
    first, second = sheet_rows("out.xlsx")
    assert first == [["text", "text (part 2)"], ["甲", None], ["乙", None]]
    assert second[0] == first[0] and "".join(second[1]) == long
    assert Reader(sheet="*").read("out.xlsx").texts == ["甲", "乙", long]


@pytest.mark.parametrize("extension", [*TABLE_FORMATS, "txt"])
def test_a_file_appears_whole_or_not_at_all(extension):
    def batches():
        yield from [records_of("text\n电池\n")] * 9
        raise KeyboardInterrupt

    path = Path(f"out.{extension}")
    path.write_text("before")
    with pytest.raises(KeyboardInterrupt):
        Writer(path).stream(batches(), lambda batch: {"n": [1]})
    assert (os.listdir(), path.read_text()) == ([path.name], "before")  # noqa: PTH208


@pytest.mark.parametrize("extension", TABLE_FORMATS)
def test_no_records_give_a_valid_file(extension):
    Writer(f"out.{extension}").stream([], lambda batch: {"text": batch.texts})
    assert len(Reader().read(f"out.{extension}")) == 0


def test_the_writer_never_replaces_what_was_read():
    Path("a.csv").write_text("text\nhello\n")
    with pytest.raises(InputError, match="one of the inputs"):
        Writer("./a.csv").write_rows(Reader().read("a.csv"))


@contextmanager
def open_elsewhere(path):
    """Windows refuses to rename an open file, or to rename another over it."""

    def replace(source, target):
        if path.resolve() in (source.resolve(), Path(target).resolve()):
            raise PermissionError(errno.EACCES, "in use", str(source))
        os.replace(source, target)  # noqa: PTH105

    with path.open(), pytest.MonkeyPatch.context() as patch:
        if sys.platform != "win32":
            patch.setattr(Path, "replace", replace)
        yield


def test_an_output_that_is_open_elsewhere_fails_early_or_is_kept_beside():
    (path := Path("out.csv")).write_text("before")
    with open_elsewhere(path):
        with pytest.raises(InputError, match="open in another program"):
            check_outputs([path], [])
        with pytest.raises(InputError, match=r"the results are in out \(2\)\.csv"):
            Writer(path).write({"n": [1]})
    assert (path.read_text(), csv_rows("out (2).csv")) == ("before", [["n"], ["1"]])
    check_outputs([path], [])


def test_mistakes():
    with pytest.raises(InputError, match=r"format of out\.xls"):
        Writer("out.xls")
    with pytest.raises(InputError, match="'n' has 2 rows, not 1"):
        Writer().write({"n": [1, 2]}, beside=records_of("text\na\n"))


@pytest.mark.parametrize("format_", ["table", "text", "jsonl"])
def test_a_document_cannot_drive_the_terminal(format_, capsys):
    Writer(format=format_).write({"\x1b[2J": ["[red]a\x1b]0;b\x07\x9b\u202e\r"]})
    printed = capsys.readouterr().out
    assert "[red]a" in printed
    assert printed.replace("\n", "").isprintable()


@pytest.mark.parametrize("screen", [None, 40])
def test_a_table_lines_up_for_chinese(screen):
    table = {"text": ["电池续航" * 8, "ab👍", "café"], "score": [0.5, 12.0, 1 / 3]}
    lines = "".join(aligned([table], screen)).splitlines()
    assert len({cell_len(line) for line in lines if line[-1].isascii()}) == 1
    assert max(map(cell_len, lines)) <= (screen or 73)
    assert "".join(lines).count("航") == 8
