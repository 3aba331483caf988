import csv
from pathlib import Path

import pytest

NEWS = """id,title,text,year
001,固态电池量产,多家车企加快布局。,2024
002,电池回收,旧电池何去何从。,2023
003,女排夺冠,总决赛昨晚落幕。,2024
"""


@pytest.fixture
def search(wenheng):
    Path("news.csv").write_text(NEWS, "gbk")
    assert "3 added, 0 replaced" in wenheng("index", "add", "ix", "news.csv").stderr
    return lambda *arguments: wenheng("search", "ix", *arguments, "--format", "jsonl").rows


def test_hits_have_a_snippet_and_the_stored_columns(search):
    first, second = search("固态", "电池")
    assert first.pop("score") > second["score"] > 0
    assert first == {
        "id": "001",
        "snippet": "«固态电池»量产 多家车企加快布局。",
        "title": "固态电池量产",
        "year": "2024",
        "text": "固态电池量产\n多家车企加快布局。",
    }


def test_the_screen_shows_the_columns_asked_for(search, wenheng):
    header, _, row = wenheng("search", "ix", "女排", "--show", "year").stdout.splitlines()
    assert header.split() == ["id", "score", "snippet", "year"] and "«女排»" in row
    assert "no column" in wenheng("search", "ix", "女排", "--show", "month", status=1).stderr
    assert "no document matches" in wenheng("search", "ix", "咖啡").stderr


def test_like(search, wenheng):
    assert [row["id"] for row in search("--like", "001")] == ["002"]
    assert "no document" in wenheng("search", "ix", "--like", "1", status=1).stderr


def test_a_file_of_queries(search, wenheng):
    Path("asked.csv").write_text("id,text\nq1,电池\nq2,咖啡\nq3,女排\n", "utf-8")
    found = {
        row["id"]: [hit["id"] for hit in row["hits"]] for row in search("--queries", "asked.csv")
    }
    assert found == {"q1": ["002", "001"], "q2": [], "q3": ["003"]}
    wenheng("search", "ix", "--queries", "asked.csv", "--top", "1", "-o", "hits.csv")
    rows = csv.DictReader(Path("hits.csv").read_text("utf-8-sig").splitlines(keepends=True))
    assert [(row["query_id"], row["id"]) for row in rows] == [("q1", "002"), ("q3", "003")]


@pytest.mark.parametrize("name", ["hits.xlsx", "hits.parquet", "hits.json", "hits.txt"])
@pytest.mark.parametrize("asked", [["电池"], ["咖啡"], ["--queries", "news.csv"]])
def test_every_format_can_be_written(search, wenheng, name, asked):
    wenheng("search", "ix", *asked, "-o", name)
    assert Path(name).exists()


def test_a_stored_column_never_hides_ours(search, wenheng):
    wenheng("index", "add", "ix", stdin='{"id": "x", "text": "咖啡", "score": 5}\n')
    [row] = search("咖啡")
    assert row["stored_score"] == 5 != row["score"]


def test_replace_remove_and_info(search, wenheng):
    Path("more.csv").write_text("id,text\n001,绿茶\n004,咖啡\n", "utf-8")
    assert "1 added, 1 replaced, 4 in ix" in wenheng("index", "add", "ix", "more.csv").stderr
    assert "nothing was removed" in wenheng("index", "remove", "ix", "002", "9", status=1).stderr
    assert "1 removed, 3 in ix" in wenheng("index", "remove", "ix", "002").stderr
    assert search("电池") == []
    assert wenheng("index", "info", "ix", "--format", "jsonl").rows[0]["documents"] == 3


@pytest.mark.parametrize("options", [[], ["--lines"]])
def test_row_numbers_never_replace_other_texts_unasked(search, wenheng, options):
    add = ("index", "add", "ix", *options)
    wenheng(*add, stdin="绿茶")
    wenheng(*add, stdin="绿茶")
    assert "--replace" in wenheng(*add, stdin="咖啡", status=1).stderr
    assert search("绿茶") and not search("咖啡")
    wenheng(*add, "--replace", stdin="咖啡")
    assert search("咖啡") and not search("绿茶")


def test_each_file_may_count_its_rows_from_one(search, wenheng):
    Path("一月.csv").write_text("序号,内容\n1,空调坏了\n", "utf-8")
    Path("二月.csv").write_text("序号,内容\n1,门禁失灵\n", "utf-8")
    for name in ("一月.csv", "二月.csv"):
        assert "1 added, 0 replaced" in wenheng("index", "add", "ix", name).stderr
    assert [(row["id"], row["序号"]) for row in search("空调")] == [("一月.csv:2", "1")]
    wenheng("index", "add", "ix", "二月.csv", "--id-column", "序号")
    assert {row["id"] for row in search("门禁")} == {"二月.csv:2", "1"}


@pytest.mark.parametrize(
    "typed", ["2024/3/8 下午3:05:00", "2024/3/8 3:05 PM", "2024年3月8日 星期五 15时05分"]
)
def test_a_time_is_filtered_as_people_type_it(search, wenheng, typed):
    Path("a.csv").write_text(f"id,text,date\na,printer,{typed}\nb,printer,2024-03-08\n", "utf-8")
    wenheng("index", "add", "ix", "a.csv")
    assert [row["id"] for row in search("--where", "date=2024-03-08 15:05")] == ["a"]


@pytest.mark.parametrize("typed", ["5/1/2024", "5/1/24", "4-Mar-24", "Mar 4, 2024", "2024-02-30"])
def test_dates_that_cannot_be_read_are_not_passed_over(search, wenheng, typed):
    Path("us.csv").write_text(f'id,text,date\na,printer,"{typed}"\nb,printer,2024-06-01\n', "utf-8")
    wenheng("index", "add", "ix", "us.csv")
    refusal = wenheng("search", "ix", "printer", "--where", "date>=2024-01-01", status=1).stderr
    assert f"a has '{typed}'" in refusal
    assert [row["id"] for row in search("--where", f"date={typed}")] == ["a"]
    wenheng("index", "remove", "ix", "a")
    assert [row["id"] for row in search("printer", "--where", "date>=2024-01-01")] == ["b"]


def test_an_edited_document_replaces_itself(wenheng):
    for text in ("绿茶", "咖啡"):
        Path("note.txt").write_text(text, "utf-8")
        summary = wenheng("index", "add", "ix", ".")
    assert summary.stderr == "0 added, 1 replaced, 1 in ix\n"


def test_words_change_only_by_a_rebuild(search, wenheng):
    refusal = wenheng("index", "add", "ix", "news.csv", "--word", "固态电池", status=1).stderr
    assert "index rebuild" in refusal
    wenheng("index", "rebuild", "ix", "--word", "固态电池")
    assert wenheng("index", "info", "ix", "--format", "jsonl").rows[0]["user_words"] == 1


def test_mistakes_make_no_index(wenheng):
    assert "there is no index" in wenheng("search", "ix", "绿茶", status=1).stderr
    assert "give one of" in wenheng("search", "ix", status=1).stderr
    wenheng("index", "add", "ix", "absent.csv", status=1)
    assert not Path("ix").exists()


def test_filters_phrases_exclusions_and_paging(search, wenheng):
    def ids(*options):
        return [row["id"] for row in search("电池", *options)]

    assert ids("--where", "year=2024") == ids("--where", "year>2023") == ["001"]
    assert ids("--where", "year=2024", "--where", "year=2023") == ["002", "001"]
    assert ids("--phrase", "旧电池") == ids("--exclude", "车企 女排") == ["002"]
    assert ids("--offset", "1") == ["001"]
    assert "1 of 2 hits" in wenheng("search", "ix", "电池", "--top", "1").stderr
    for wrong, advice in (("year", "year=2024"), ("yaer=1", "did you mean 'year'")):
        assert advice in wenheng("search", "ix", "电池", "--where", wrong, status=1).stderr
    Path("same.txt").write_text("女排,排球队\n", "utf-8")
    assert [row["id"] for row in search("排球队", "--synonyms", "same.txt")] == ["003"]


def test_passages(search, wenheng):
    assert (
        "index rebuild"
        in wenheng("index", "add", "ix", "news.csv", "--passages", "50", status=1).stderr
    )
    wenheng("index", "rebuild", "ix", "--passages", "50")
    [row] = search("--phrase", "女排")
    assert (row["id"], row["start"], row["end"], row["page"]) == ("003", 0, 13, 1)
