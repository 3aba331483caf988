"""A small file never takes much memory."""

import gzip
import io
import json

import pyarrow as pa
import pytest
import xlwt
from pyarrow import parquet

from tests.files.samples import saved
from wenheng.core.errors import InputError
from wenheng.files import Reader, limits


@pytest.fixture(autouse=True)
def _lower_limits(monkeypatch):
    monkeypatch.setattr(limits, "FREE_BYTES", limits.MEGABYTE)
    monkeypatch.setattr(limits, "PARSER_BYTES", 200 * limits.MEGABYTE)


def repeated(texts, rows):
    return pa.DictionaryArray.from_arrays(pa.array(rows, pa.int32()), texts)


def parquet_of(column):
    file = io.BytesIO()
    parquet.write_table(pa.table({"text": column}), file, compression="zstd", store_schema=False)
    return file.getvalue()


def far_xls():
    book = xlwt.Workbook()
    for name in "abcde":
        sheet = book.add_sheet(name)
        sheet.write(0, 0, "text")
        sheet.write(65535, 255, "x")
    return saved(book)


LONG = "电" * 100_000
SMALL_FILES = {
    "repeats.parquet": lambda: parquet_of(repeated([LONG], [0] * 100_000)),
    "late.parquet": lambda: parquet_of(repeated(["a", LONG], [None, 0] + [1] * 100_000)),
    "list.parquet": lambda: parquet_of(
        pa.ListArray.from_arrays([0, 100_000], repeated([LONG], [0] * 100_000))
    ),
    "far.xls": far_xls,
    "spans.xls": lambda: b"<table><tr><td>text" + b"<tr><td colspan=9999>a" * 100,
    "rows.csv.gz": lambda: gzip.compress(b"text\n" + b"ab\n" * 100_000),
    "short rows.csv": lambda: (
        ",".join(["text", *map("c{}".format, range(999))]).encode() + b"\nab" * 30_000
    ),
    "columns.csv": lambda: ",".join(["text", *map("c{}".format, range(20_000))]).encode(),
    "commas.csv.gz": lambda: gzip.compress(b"id,text\n1," + b"," * 3_000_000),
    "keys.jsonl": lambda: b"".join(b'{"text": "a", "k%d": 1}\n' % n for n in range(5000)),
    "values.json.gz": lambda: gzip.compress(b"[" + b"{}," * 10**6 + b"{}]"),
}


@pytest.mark.parametrize("name", SMALL_FILES)
def test_a_small_file_that_would_fill_memory_is_refused(name):
    with pytest.raises(InputError, match=f"^{name}: .*limit"):
        Reader().read_bytes(SMALL_FILES[name](), name)


def test_repeated_articles_in_parquet_come_in_small_batches(monkeypatch):
    monkeypatch.setattr(limits, "FREE_BYTES", 64 * limits.MEGABYTE)
    articles = [f"{number}{LONG[:1000]}" for number in range(10)]
    records = Reader().read_bytes(parquet_of(repeated(articles, [*range(10)] * 500)), "a.parquet")
    assert records.texts == articles * 500
    assert max(part.columns["text"].nbytes for part in records.parts) < 2 * limits.MEGABYTE


def test_lists_in_parquet_are_read():
    assert Reader().read_bytes(parquet_of([["一段", "两段"]]), "a.parquet").texts == ["一段\n两段"]


def test_an_uploads_rows_count_towards_its_limit():
    with pytest.raises(InputError, match="limit of 1 MB"):
        Reader(lines=True, max_unpacked=limits.MEGABYTE).read_bytes(b"a\n" * 10_000, "a.txt")


def test_json_on_one_line_is_limited_by_its_rows(monkeypatch):
    monkeypatch.setattr(limits, "DOCUMENT_BYTES", limits.MEGABYTE)
    assert len(Reader().read_bytes(json.dumps([{"text": LONG}] * 5).encode(), "a.json")) == 5
    long = LONG * 4
    for name, data in (("a.json", json.dumps([long]).encode()), ("a.parquet", parquet_of([long]))):
        with pytest.raises(InputError, match="a row is over the limit of 1 MB"):
            Reader().read_bytes(data, name)
