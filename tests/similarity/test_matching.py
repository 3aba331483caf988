"""Matching two lists of names. The names are model-written."""

import pickle
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wenheng import find_duplicates
from wenheng.core.threads import thread_limit
from wenheng.similarity.duplicates import matcher

COMPANIES = [
    "中国工商银行股份有限公司",
    "中国银行股份有限公司",
    "招商银行股份有限公司",
    "贵州茅台酒股份有限公司",
    "北京市第一人民医院",
]
PRODUCTS = ["华为Mate50 Pro 12+512G", "华为 Mate 60 Pro 12GB+512GB", "iPhone 15", "iPhone 15 Pro"]
names = st.lists(st.text("星澜科技公司ab1 2-é👍\0\ud800", max_size=9), max_size=8)


def matched(texts, against, **options):
    best = find_duplicates(texts, against=against, **options).best(1)
    return [pairs[0].right if pairs else None for pairs in best]


@pytest.mark.parametrize("count", [2, 3, 5])
def test_what_the_list_shares_neither_makes_nor_prevents_a_match(count):
    assert matched(["工商银行", "中国民生银行股份有限公司"], COMPANIES[:count]) == [0, None]


def test_either_list_may_hold_the_full_names():
    assert matched(COMPANIES[:4], ["贵州茅台", "工商银行", "中国银行"]) == [1, 2, None, 0]


def test_numbers_decide_and_spaces_do_not():
    assert matched(["华为Mate60 Pro 12+512G", "iPhone15Pro", "iPhone14"], PRODUCTS) == [1, 3, None]
    assert matched(["北京市第二人民医院", "北京第一人民医院"], COMPANIES) == [None, 4]


def test_a_loose_match_that_fits_two_names_is_refused():
    branches = ["青禾银行苏州分行", "青禾银行无锡分行"]
    assert matched(["青禾"], [branches[0], *COMPANIES]) == [0]
    assert matched(["青禾"], [*branches, *COMPANIES]) == [None]


@pytest.mark.parametrize("count", [10, 100])
def test_a_name_made_of_what_others_share_does_not_attract_strangers(count):
    others = [f"Depot {number}" for number in range(count)]
    register = [*COMPANIES, *others, *PRODUCTS]
    names = ["中国民生银行股份有限公司", "中国银行股份有限公司", "工商银行", *PRODUCTS]
    assert matched(names, register)[:3] == [None, 1, 0]


@pytest.mark.parametrize(
    "pair",
    [("Galaxy S24+", "Galaxy S24"), ("C++ Primer", "C# Primer"), ("3栋2单元", "2栋3单元")],
)
def test_a_final_sign_and_what_a_number_counts_tell_names_apart(pair):
    against = [*pair, *COMPANIES]
    texts = [f" {name.lower()}" for name in against]
    best = find_duplicates(texts, 0.1, against=against).best(2)[:2]
    assert [[match.right for match in matches] for matches in best] == [[0, 1], [1, 0]]
    assert all(first.score == 1 > second.score for first, second in best)


def test_the_very_same_text_wins_a_tie():
    assert matched(["冷柜 5℃", "冷柜 -5℃"], ["冷柜 -5℃", "冷柜 5℃", *COMPANIES]) == [1, 0]


def test_stop_words_and_synonyms_apply():
    assert matched(["工行"], COMPANIES, synonyms=[["工商银行", "工行"]]) == [0]
    found = find_duplicates(["Café Solène Ltd"], against=["CAFE-SOLENE"], stop_words=["ltd"])
    assert found.best() == [[(0, 0, 1.0)]]


@given(names, names, st.integers(1, 3))
def test_the_table_keeps_every_text_and_ranks_its_matches(texts, against, top):
    found = pickle.loads(pickle.dumps(find_duplicates(texts, 0.1, against=against)))
    table, best = found.to_table("pairs", top=top), found.best(top)
    assert table["a"] == [left for left, pairs in enumerate(best) for _ in pairs or [None]]
    for text, pairs in zip(texts, best, strict=True):
        scores = [pair.score for pair in pairs]
        assert len(scores) <= top
        assert scores == sorted(scores, reverse=True)
        assert all(0.1 <= score <= 1 for score in scores)
        if text in against and any(map(str.isalnum, text)):
            assert scores[0] == 1


@given(names, names)
def test_repeated_rows_change_no_score(texts, against):
    once = find_duplicates(texts, 0.1, against=against).best()
    assert find_duplicates(texts * 2, 0.1, against=against * 2).best()[: len(texts)] == once


def test_the_shortlist_finds_what_scoring_every_name_finds(monkeypatch):
    rng = random.Random(0)
    characters = [chr(code) for code in range(0x4E00, 0x4E00 + 200)]
    short = ["".join(rng.sample(characters, 4)) for _ in range(600)]
    found = find_duplicates(short, against=[f"{name}有限公司" for name in short[:400]])
    best = found.best()
    assert [pairs[0].right for pairs in best[:400]] == list(range(400))
    monkeypatch.setattr(matcher, "_SPARE_CANDIDATES", 400)
    with thread_limit(1):
        assert found.best() == best
