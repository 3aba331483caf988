import gc
import math
import re
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest

from wenheng import Analyzer
from wenheng.core.threads import thread_limit
from wenheng.search.ranking import (
    index_kernels,
    max_score_kernels,
    posting_kernels,
    query_kernels,
    term_kernels,
)
from wenheng.search.ranking.queries import Queries
from wenheng.search.ranking.spellings import forms_of
from wenheng.search.storage import segment_build
from wenheng.text.strings import Strings


def ids(hits):
    return [hit.id for hit in hits]


def brute_force(documents, index):
    """BM25 from its definition, over strings. Only the query's weights come from the library."""
    analyzer = Analyzer()
    counts, lengths = {}, {}
    for id, text in documents.items():
        runs = re.findall("[一-鿿]+", text.replace("電腦", "电脑"))
        singles = [(character, True) for run in runs for character in run]
        singles += [
            (word, False)
            for piece in analyzer.segment(text)
            if piece not in "，。"
            for word in forms_of(piece, analyzer).terms
        ]
        pairs = [(run[at : at + 2], True) for run in runs for at in range(len(run) - 1)]
        counts[id], lengths[id] = Counter(singles + pairs), len(singles)
    df = Counter(term for terms in counts.values() for term in terms)
    mean = sum(lengths.values()) / len(documents)

    def scores(query):
        queries, found = Queries.of([query], analyzer, index._store.latest().reader), Counter()
        _, keys, weights, *words = queries.terms
        for key, weight in zip(keys.tolist(), weights.tolist(), strict=True):
            first, last = divmod(key, 1 << term_kernels.PAIR_SHIFT)
            if last < term_kernels.FIRST_WORD:
                term = (chr(first) + chr(last)).lstrip("\0"), True
            else:
                term = Strings(*words).tolist()[last - term_kernels.FIRST_WORD], False
            idf = math.log(1 + (len(documents) - df[term] + 0.5) / (df[term] + 0.5))
            for id, terms in counts.items():
                if tf := terms.get(term):
                    norm = 1.2 * (0.25 + 0.75 * lengths[id] / mean)
                    found[id] += weight * idf * tf * 2.2 / (tf + norm)
        return found

    return scores


@pytest.mark.parametrize("longest", [8, 200])
def test_scores_are_bm25(build, made_up, longest):
    documents = dict(enumerate(made_up(300, longest)))
    index = build(documents)
    expected = brute_force(documents, index)
    for query in made_up(40):
        scores = expected(query)
        found = {hit.id: hit.score for hit in index.search(query, top=1000)}
        assert found == pytest.approx({id: scores[id] for id in found}, abs=1e-5)


def test_pruning_never_changes_the_top(build, made_up):
    # Segments whose mean lengths differ widely, with removed rows and many ties.
    index = build(dict(enumerate(made_up(6000, 8))))
    index.add(range(6000, 6100), made_up(100, 150))
    index.add(range(6100, 6400), made_up(300, 2))
    index.remove(range(0, 6400, 7))
    assert index.info().segments > 1 and index.info().removed
    queries = [*made_up(120), *made_up(10, 300), "茶", "绿茶"]
    for query, everything in zip(queries, index.search_many(queries, top=10**9), strict=True):
        assert everything == sorted(everything, key=lambda hit: (-hit.score, hit.id))
        for top in (1, 3, 10, 200):
            assert index.search(query, top) == everything[:top]


@pytest.mark.parametrize(
    ("query", "text"),
    [
        ("研究生", "研究生命起源"),
        ("大学", "北京大学生活"),
        ("茶", "一杯绿茶"),
        ("笔记型电脑续航", "這款筆記型電腦的續航時間很長"),
        ("電腦", "电脑"),
        ("𠮷", "𠮷田餐厅"),
        ("gpu", "ＧＰＵ价格上涨"),
        ("battery", "New batteries"),
        ("iphone", "iPhone15发布"),
        ("iphone15", "the iPhone 15"),
        ("covid", "COVID-19"),
        ("30", "上涨30%"),
        ("股市", "A股市场"),
        ("的", "我的书"),
        ("to be", "To be or not"),
        ("👍", "发货很快👍"),
        ("서울", "서울 여행"),
    ],
)
def test_finds(build, query, text):
    assert ids(build({"wanted": text, "other": "咖啡 coffee"}).search(query)) == ["wanted"]


def test_the_whole_word_outranks_its_parts(build):
    index = build({1: "电影池塘", 2: "电池很好", 3: "iPhone 15", 4: "iPhone15 x", 5: "电，池"})
    assert ids(index.search("电池"))[0] == 2
    assert ids(index.search("iphone15")) == [4, 3]


def test_a_user_word_is_found_whole_and_in_part(build):
    analyzer = Analyzer(["Visual Studio", "星澜云盘"])
    index = build(
        {1: "安装Visual Studio", 2: "visual art studio", 3: "星澜云盘"}, analyzer=analyzer
    )
    assert ids(index.search("visual studio")) == [1, 2]
    assert set(ids(index.search("studio"))) == {1, 2}
    assert ids(index.search("云盘")) == ids(index.search("星澜云盘")) == [3]


def test_texts_without_terms_match_nothing(build):
    index = build({1: "", 2: "！！！", 3: None})
    assert len(index) == 3 and index.search("绿茶") == []
    index.add([4], ["绿茶"])
    assert index.search_many(["", "！！！", None, "绿茶", "咖啡"]) == [
        *([], [], []),
        index.search("绿茶"),
        [],
    ]
    assert build().search("绿茶") == [] and build().search_many([]) == []


def test_ties_go_by_id_in_any_segment(build):
    index = build(dict.fromkeys(range(3000, 5, -1), "包邮到家"))
    index.add(["b", 2, "a"], ["包邮到家"] * 3)
    assert index.info().segments == 2
    assert ids(index.search("包邮", top=8)) == [2, 6, 7, 8, 9, "a", "b", 10]


def test_a_huge_count_stays_in_its_row(build):
    index = build({1: "茶" * 40_000, 2: "咖啡", 3: "茶"})
    assert set(ids(index.search("茶"))) == {1, 3}


def test_the_last_row_of_a_full_segment(build):
    rows = posting_kernels.MAX_ROWS
    index = build(dict.fromkeys(range(rows + 1), "茶") | {rows - 1: "绿茶", rows: "绿茶"})
    assert index.info().segments == 2
    assert ids(index.search("绿茶", top=2)) == [rows - 1, rows]


def test_search_like_leaves_the_document_out(build):
    index = build({1: "固态电池量产", 2: "固态电池量产", 3: "电池回收", 4: "女排夺冠"})
    assert ids(index.search_like(2)) == [1, 3]
    assert ids(index.search_like("2", top=1)) == ids(index.search("固态电池量产", top=1)) == [1]


def test_results_are_the_same_on_any_threads(build, made_up, monkeypatch):
    monkeypatch.setattr(segment_build, "MAX_CHARACTERS", 1)
    documents, queries = dict(enumerate(made_up(20_000))), made_up(600)
    with thread_limit(1):
        expected = build(documents).search_many(queries)
    index = build(documents)
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(index.search, queries)) == expected
        assert list(pool.map(index.search_many, [queries] * 3)) == [expected] * 3
    assert gc.isenabled()


def test_each_kernel_compiles_once(build):
    index = build({1: "绿茶 tea", 2: ""})
    index.remove([2])
    assert index.search("绿茶") and index.search("tea", where={"id": 1}).total
    for module in (posting_kernels, max_score_kernels, term_kernels, query_kernels, index_kernels):
        for name, function in vars(module).items():
            if getattr(function, "targetoptions", {}).get("nogil"):
                assert len(function.signatures) <= 1, name  # 0 if its caller was cached.


def test_quality_on_cmrc(build, corpora):
    index = build({row["id"]: row["text"] for row in corpora.rows("cmrc2018/corpus")})
    questions = corpora.rows("cmrc2018/queries")
    found = index.search_many(question["text"] for question in questions)
    total = sum(
        1 / rank
        for question, hits in zip(questions, found, strict=True)
        for rank, hit in enumerate(hits, 1)
        if hit.id in question["relevant"]
    )
    assert total / len(questions) >= 0.985
