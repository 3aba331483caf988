import math
from pathlib import Path

import pytest

from wenheng import IdfTable, KeywordExtractor

TEXTS = ["固态电池量产在即。固态电池的成本", "这家的饼不好吃", ""]


@pytest.fixture(autouse=True)
def inputs(tmp_path):
    rows = "".join(f"{number},{text},{number % 2}\n" for number, text in enumerate(TEXTS))
    (tmp_path / "a.csv").write_text(f"id,text,kind\n{rows}", encoding="utf-8")


def words(finished):
    return [[keyword["text"] for keyword in row["keywords"]] for row in finished.rows]


@pytest.mark.parametrize("options", [(), ("--background",), ("--report", "a.html")])
def test_each_record_gets_the_librarys_keywords(wenheng, options):
    extractor = KeywordExtractor() if "--background" in options else KeywordExtractor().fit(TEXTS)
    rows = wenheng("keywords", "a.csv", "--top", 2, "--format", "jsonl", *options).rows
    assert [row["id"] for row in rows] == ["0", "1", "2"]
    expected = [[keyword._asdict() for keyword in row] for row in extractor.extract(TEXTS, 2)]
    assert [row["keywords"] for row in rows] == expected
    assert Path("a.html").exists() == ("--report" in options)


def test_standard_input_with_stop_words_and_classes(wenheng):
    Path("stop.txt").write_bytes("固态电池\r\n我们\r\n能量密度\r\n".encode("gbk"))
    options = ("--stop-words", "stop.txt", "--word-class", "n,eng", "--format", "jsonl")
    assert words(wenheng("keywords", *options, stdin="固态电池的成本，交付")) == [["成本"]]


def test_the_textbook_formulas_explained(wenheng):
    options = ("--tf", "raw", "--idf-formula", "plain", "--base", 2, "--explain", "--top", 1)
    [best] = wenheng("keywords", "a.csv", *options, "--format", "jsonl").rows[0]["keywords"]
    assert (best["text"], best["tf"], best["spans"]) == ("固态", 2, [[0, 2], [9, 11]])
    assert best["score"] == pytest.approx(2 * math.log2(3))
    assert "at 0-2 9-11" in wenheng("keywords", "a.csv", *options, "--format", "csv").stdout


def test_groups(wenheng):
    finished = wenheng(
        "keywords", "a.csv", "--by", "kind", "--format", "jsonl", "--report", "a.html"
    )
    assert [(row["group"], row["texts"]) for row in finished.rows] == [("0", 2), ("1", 1)]
    assert set(words(finished)[1]) == {"不好吃", "饼"}
    assert {(term["count"], term["share"]) for term in finished.rows[1]["keywords"]} == {(1, 1)}
    assert "count 1, share 100.0%" in wenheng("keywords", "a.csv", "--by", "kind").stdout
    assert "What sets each group apart" in Path("a.html").read_text("utf-8")


def test_a_table_is_built_updated_converted_and_used(wenheng):
    wenheng("idf", "a.csv", "-o", "a.idf", "--word", "这家的饼")
    assert "6 texts, 3 of them new" in wenheng("idf", "a.csv", "-o", "a.idf", "--update").stderr
    wenheng("idf", "--from", "a.idf", "-o", "idf.txt")
    assert IdfTable.open("idf.txt").idf("电池") == pytest.approx(IdfTable.load("a.idf").idf("电池"))
    assert (
        "这家的饼" in words(wenheng("keywords", "a.csv", "--idf", "a.idf", "--format", "jsonl"))[1]
    )
    assert "other user words" in (
        wenheng("idf", "a.csv", "-o", "a.idf", "--update", "--word", "云雀", status=1).stderr
    )


def test_an_update_never_replaces_a_jieba_file(wenheng):
    Path("jieba.idf").write_text("电池 2.5\n", encoding="utf-8")
    assert (
        "not a wenheng" in wenheng("idf", "a.csv", "-o", "jieba.idf", "--update", status=1).stderr
    )
    assert Path("jieba.idf").read_text("utf-8") == "电池 2.5\n"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("keywords a.csv --by colour", "colour"),
        ("keywords a.csv --by kind --plain", "--by"),
        ("keywords a.csv --background --tf log", "--background"),
        ("keywords a.csv --idf absent.idf", "--idf is 'absent.idf'"),
        ("keywords a.csv --report a.csv", "a.csv"),
        ("idf a.csv -o absent.idf --update", "cannot read absent.idf"),
        ("idf a.csv -o idf.txt --update", "keeps no counts"),
    ],
)
def test_mistakes_are_named(wenheng, arguments, message):
    assert message in wenheng(*arguments.split(), status=1).stderr
