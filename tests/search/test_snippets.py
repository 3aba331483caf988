import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wenheng import Analyzer
from wenheng.search.ranking.term_kernels import FIRST_WORD, PAIR_SHIFT
from wenheng.search.snippet_kernels import WeighedTerms
from wenheng.search.snippets import WIDTH, SnippetTerms, make_snippets


@pytest.mark.parametrize(
    ("query", "text", "marked"),
    [
        ("电脑续航", "這款電腦的續航很長", "這款«電腦»的«續航»很長"),
        ("茶", "👍🏽一杯绿茶", "👍🏽一杯绿«茶»"),
        ("battery gpu", "New Batteries, ＧＰＵ", "New «Batteries», «ＧＰＵ»"),
        ("iphone", "新款iPhone15", "新款«iPhone15»"),
        ("the price of oil", "The end of the oil", "The end of the «oil»"),
        ("ai", "email AI", "email «AI»"),
    ],
)
def test_matches_are_marked_as_typed(build, query, text, marked):
    snippet = build({1: text}).search(query)[0].snippet
    assert (snippet.marked(), str(snippet)) == (marked, text)


def test_the_window_holds_the_most_of_the_query(build):
    filler = "今天天气晴朗，适合出门散步。" * 20
    index = build({1: f"电池。{filler}固态电池即将量产。{filler}"})
    [[other], [hit]] = index.search_many(["散步", "固态电池量产"])
    assert "«固态电池»即将«量产»" in hit.snippet.marked() and "«散步»" in other.snippet.marked()
    assert hit.snippet.text[0] == hit.snippet.text[-1] == "…"
    assert len(hit.snippet.text) <= WIDTH + 2


def test_a_table_has_the_snippets_that_hits_have_alone(build):
    texts = ["绿", "茶叶 green tea", "天气晴朗。" * 30 + "绿茶" + "，适合散步" * 30, "Teas " * 99]
    index = build(dict(enumerate(texts)))
    queries = ["绿茶", "", "tea 散步", "没有", "green"] * 40
    alone = [hit.snippet.marked().strip() for query in queries for hit in index.search(query)]
    assert index.search_many(queries).to_table()["snippet"] == alone


def test_english_is_cut_between_words(build):
    snippet = (
        build({1: "alphabet " * 90 + "needle " + "alphabet " * 90}).search("needle")[0].snippet
    )
    assert set(snippet.text.strip("…").split()) == {"alphabet", "needle"}


def test_html_is_escaped(build):
    snippet = build({1: "<script>绿茶&</script>"}).search("绿茶")[0].snippet
    assert snippet.html() == "&lt;script&gt;<mark>绿茶</mark>&amp;&lt;/script&gt;"


@given(st.lists(st.sampled_from(["绿茶", "茶", "，", "tea ", "x" * 70, "天气" * 20]), max_size=20))
def test_marks_are_apart_and_cover_only_matches(parts):
    text = "".join(parts)
    keys = np.array([FIRST_WORD, ord("绿") << PAIR_SHIFT | ord("茶")])
    weighed = WeighedTerms(np.array([0, 2]), keys, np.array([1.0, 2.0]))
    terms = SnippetTerms(weighed, {"tea": FIRST_WORD})
    [snippet] = make_snippets([text], np.array([0]), terms, Analyzer())
    assert snippet.text.strip("…") in text
    edges = [edge for mark in snippet.marks for edge in mark]
    assert edges == sorted(set(edges))
    assert all(set(snippet.text[start:end]) <= set("绿茶tea") for start, end in snippet.marks)
    assert snippet.marks or "绿茶" not in text
