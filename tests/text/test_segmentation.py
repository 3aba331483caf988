import logging
import re
import warnings
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wenheng import Analyzer, segment
from wenheng.core.threads import thread_limit
from wenheng.text import batch
from wenheng.text.segmenter.han_kernels import BLOCK

terms = Analyzer().terms
AWKWARD = "中华人民共和国電腦猫吃鱼的𠮷aB1５.,，-+#@:/%'_& \r\n\0\ud800👍🏽\u200d\ufe0f\u0301🇨w"
texts = st.text(st.sampled_from(AWKWARD), max_size=40) | st.text(max_size=20)


@pytest.fixture(scope="module")
def jieba(tmp_path_factory):
    with warnings.catch_warnings(action="ignore"):
        import jieba
    jieba.setLogLevel(logging.ERROR)
    jieba.dt.tmp_dir = str(tmp_path_factory.mktemp("jieba"))
    return jieba


def han_spans(pieces):
    spans, start = set(), 0
    for piece in pieces:
        if re.fullmatch("[\u4e00-\u9fd5]+", piece):
            spans.add((start, piece))
        start += len(piece)
    return spans


@pytest.mark.parametrize(
    "text",
    [
        "研究生命的起源，南京市长江大桥全线通车",
        "他来到了星澜杭研大厦",
        "中华人民共和国全国人民代表大会常务委员会召开会议",
        "结婚的和尚未结婚的都来了",
        "固态电池量产在即多家车企加快布局" * (BLOCK // 4),
    ],
    ids=lambda text: text[:6],
)
def test_cuts_as_jieba_does(jieba, text):
    assert Analyzer(lexicon="jieba").segment(text) == jieba.lcut(text)


def test_agrees_with_jieba_on_real_text(jieba, corpora):
    sample = corpora.column("cmrc2018/corpus")[:150] + corpora.column("tnews/dev")[:2000]
    pairs = [
        (han_spans(jieba.lcut(text)), han_spans(pieces))
        for text, pieces in zip(sample, Analyzer(lexicon="jieba").segment_many(sample), strict=True)
    ]
    assert sum(len(a & b) for a, b in pairs) / sum(len(a) for a, _ in pairs) >= 0.995


@pytest.mark.parametrize(
    ("text", "whole"),
    [
        ("5G用户增长12.5%，达到1,250万", ["5G", "12.5%", "1,250"]),
        ("共１，２５０人", ["１，２５０"]),
        ("排名第1，250人参加", ["1", "250"]),
        ("选1,2,3号，3-5天", ["1", "2", "3", "5"]),
        ("固件升级到v2.10.3，型号KX-AB200", ["v2.10.3", "KX-AB200"]),
        ("C++和C#", ["C++", "C#"]),
        ("#iPhone#发布", ["iPhone"]),
        ("用.NET、ASP.NET和Node.js", [".NET", "ASP.NET", "Node.js"]),
        ("café, cafe\u0301, don't, don’t", ["café", "cafe\u0301", "don't", "don’t"]),
        ("It ended.Then a well-known e-mail", ["ended", "Then", "well", "known", "e-mail"]),
        ("详见https://example.com/a?id=7，谢谢", ["https://example.com/a?id=7"]),
        ("(see http://example.com/a_(b)).", ["http://example.com/a_(b)"]),
        ("访问www.example.com。", ["www.example.com"]),
        ("写信到a.b+c@mail.example.com.", ["a.b+c@mail.example.com"]),
        ("发货很快👍🏽包装完好", ["👍🏽", "包装"]),
        ("👨‍👩‍👧🇨🇳🇯🇵❤️", ["👨‍👩‍👧", "🇨🇳", "🇯🇵", "❤️"]),
        ("𠮷田餐厅", ["餐厅"]),
        ("乾隆很著名", ["乾隆", "著名"]),
        ("买了T恤和A股", ["T恤", "A股"]),
    ],
)
def test_pieces_stay_whole_and_as_typed(text, whole):
    pieces = segment(text)
    assert "".join(pieces) == text
    assert [piece for piece in whole if piece not in pieces] == []


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        ("ＧＰＵ价格上涨３０％", "gpu价格上涨30%"),
        ("這款筆記型電腦的續航時間很長", "这款笔记型电脑的续航时间很长"),
        ("他看著窗外，為什麼", "他看着窗外，为什么"),
        ("妳瞭解經濟復甦嗎，請回覆", "你了解经济复苏吗，请回复"),
        ("bat\u00adteries", "battery"),
        ("⼈⼯智能", "人工智能"),
        ("Running CARS", "run car"),
        ("cafe\u0301 ﬁle don’t ❤️", "café file don't ❤"),
    ],
)
def test_forms_of_one_text_have_the_same_terms(typed, plain):
    assert terms(typed) == terms(plain) != []


def test_terms():
    assert terms("猫吃鱼！ ") == ["猫", "吃", "鱼"]
    assert terms("！！！") == terms("") == terms(None) == []
    assert terms("什么 10² willing will") == ["什么", "10", "willing", "will"]
    assert Analyzer(stem=False).terms("Running cars") == ["running", "cars"]


@given(st.lists(texts, max_size=5))
def test_nothing_is_lost_and_a_batch_equals_single_texts(rows):
    analyzer = Analyzer(["吃鱼", "B1", "👍\0"])
    batched = analyzer.segment_many(rows)
    assert batched == [analyzer.segment(text) for text in rows]
    assert ["".join(pieces) for pieces in batched] == rows
    assert all(all(pieces) for pieces in batched)


@given(st.lists(texts, min_size=1, max_size=5))
def test_one_term_has_one_id(rows):
    tokens = Analyzer().tokenize([*rows, "runs running"])
    ids = tokens.ids[tokens.ids >= 0]
    named = tokens.terms(ids)
    assert len(set(ids)) == len(set(named)) == len(set(zip(ids, named, strict=True)))


def test_no_word_crosses_from_one_text_to_the_next():
    rows = ["中华人民", "共和国", "ab", "cd", "\0", "尾\0"]
    assert Analyzer().segment_many(rows) == [segment(text) for text in rows]


def test_results_do_not_depend_on_threads(monkeypatch):
    monkeypatch.setattr(batch, "CHUNK_ROWS", 7)
    rows = [f"第{n}批固态电池 batteries {n * n}" for n in range(200)]
    with thread_limit(1):
        expected = Analyzer().segment_many(rows)
    with ThreadPoolExecutor(8) as callers:
        assert list(callers.map(Analyzer().segment_many, [rows] * 8)) == [expected] * 8


@pytest.mark.parametrize("unit", ["鱼", "电池续航", "a.", "a-", "a@", "1,", "http://", "👍\u200d"])
def test_a_million_characters_without_a_break(unit):
    text = unit * (1_000_000 // len(unit))
    assert Analyzer().tokenize([text]).bounds[-1] == len(text)
