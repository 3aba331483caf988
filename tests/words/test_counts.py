"""Word counts and clean tokens. The texts are model-written."""

import pickle
from collections import Counter
from itertools import chain

import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wenheng import Analyzer, InputError, KeywordExtractor, count_words, tokenize
from wenheng.text import batch
from wenheng.words.places import find_places

TEXTS = ["这家的卷饼很好吃，卷饼分量也足", "卷饼凉了，等了3个小时", "米饭好吃", None]


def words(texts, **options):
    return [row.word for row in count_words(texts, **options)]


def test_a_row_has_the_count_the_texts_their_share_and_the_class():
    found = count_words(TEXTS)
    assert found[:2] == [("卷饼", 3, 2, 0.5, "n"), ("好吃", 2, 2, 0.5, "v")]
    assert found.text_count == 4


def test_grammar_numbers_and_addresses_are_counted_only_when_asked_for():
    texts = ["我们的3个电池见https://example.com/a，the GPU 5G"]
    assert words(texts) == ["电池", "见", "GPU", "5G"]
    classes = {row.word: row.word_class for row in count_words(texts, every_word=True)}
    assert classes.items() >= {"的": "uj", "3": "m", "https://example.com/a": "x"}.items()
    assert classes["5G"] == classes["the"] == "eng"
    assert words(texts, word_classes=["r", "m"]) == ["我们", "3"]


def test_a_negation_is_a_token_of_its_own():
    assert tokenize(["米饭不新鲜"]) == [["米饭", "不", "新鲜"]]
    assert words(["米饭不新鲜"], every_word=True) == ["米饭", "不", "新鲜"]


@pytest.mark.parametrize("options", [{}, {"stop_words": ["不", "很", "not"]}])
@pytest.mark.parametrize(
    ("texts", "counted"),
    [
        (["米饭不新鲜", "不新鮮", "新鲜"], {"不新鲜": 2, "米饭": 1, "新鲜": 1}),
        (["不是很满意，不推荐"], {"不是很满意": 1, "不推荐": 1}),
        (["没有筷子", "不如食堂", "没有收到"], {"没有筷子": 1, "不如食堂": 1, "没有收到": 1}),
        (["没发货", "没收到货", "不知道"], {"没发货": 1, "没收到货": 1, "不知道": 1}),
        (["不太好吃", "没有想象中好吃"], {"不太好吃": 1, "没有想象中好吃": 1}),
        (
            ["会不会掉色", "能不能退货", "功能不能退货"],
            {"掉色": 1, "退货": 1, "功能": 1, "不能退货": 1},
        ),
        (["dont like it", "not as good as before"], {"dont like": 1, "not as good": 1}),
        (["不", "新鲜", "不，新鲜", "不\n新鲜"], {"新鲜": 3}),
        (["新不新鲜", "新", "不新鲜"], {"新": 2, "新鲜": 1, "不新鲜": 1}),
        (["不好吃不好吃不好吃", "没发货没发货"], {"不好吃": 3, "没发货": 2}),
        (["该发货不发货", "要服务没服务"], {"发货": 1, "不发货": 1, "服务": 1, "没服务": 1}),
        (["不", "好吃不好吃", "火锅好不好吃"], {"好吃": 3, "火锅": 1, "好": 1}),
        (["not fresh", "Not fresh.", "not fresh", "no forks"], {"not fresh": 3, "no forks": 1}),
        (["It isn't very fresh, and not a bargain"], {"isn't very fresh": 1, "not a bargain": 1}),
    ],
)
def test_a_denied_word_is_counted_apart_from_the_plain_one(texts, counted, options):
    assert {row.word: row.count for row in count_words(texts, **options)} == counted


def test_a_denied_word_keeps_its_class_and_is_found_in_its_sentence():
    texts = ["这台计算机不太稳定，屏幕也不干净"]
    found = count_words(texts, word_classes=["a"], synonyms=[["电脑", "计算机"]])
    assert [row.word for row in found] == ["不太稳定", "不干净"]
    places = find_places(found, ["不太稳定", "不干净"], texts, 1)
    assert [texts[0][start:end] for [(_, start, end)] in places] == ["不太稳定", "不干净"]


def test_forms_of_a_word_count_together_under_the_usual_spelling():
    assert count_words(["Batteries", "battery", "a battery", "電池 电池"])[:2] == [
        ("battery", 3, 3, 0.75, "eng"),
        ("電池", 2, 1, 0.25, "n"),
    ]


def test_the_shared_options():
    options = {"stop_words": ["好吃"], "synonyms": [["卷饼", "米饭"]]}
    assert count_words(TEXTS, **options)[0][:3] == ("卷饼", 4, 3)
    assert "好吃" not in words(TEXTS, **options)
    assert count_words(["星澜云盘"], analyzer=Analyzer(["星澜云盘"]))[0].word_class == "nz"


def test_boilerplate_is_not_counted():
    assert words(["女排夺冠[笑cry]&nbsp;@球迷小王 【编辑:李明】"]) == ["女排", "夺冠"]


def test_an_english_footer_is_neither_counted_nor_a_keyword():
    subjects = ["Batteries", "Harbours", "Orchards", "Railways", "Bakeries", "Glaciers"]
    texts = [
        f"{each} are changing.\n{each} drew visitors, and {each.lower()} grew in number all year.\n"
        "Subscribe to the Starwave newsletter"
        for each in subjects
    ]
    assert "Starwave" in words(texts, learn=False)
    assert "Starwave" not in words(texts)
    assert "Starwave" not in str(KeywordExtractor().fit(texts).extract(texts))


def test_a_share_is_of_the_groups_own_texts():
    table = count_words(TEXTS, ["好", "差", "好", None], top=1).to_table()
    assert pl.DataFrame(table).rows() == [
        ("好", "好吃", 2, 2, 1.0, "v"),
        ("差", "卷饼", 1, 1, 1.0, "n"),
    ]


def test_new_words_are_learned_and_listed(texts_with_a_new_word):
    assert words(texts_with_a_new_word, only_new=True) == ["星澜云盘"]
    assert "星澜云盘" not in words(texts_with_a_new_word, learn=False)
    assert "星澜云盘" in tokenize(texts_with_a_new_word)[0]


def test_tokens_keep_their_order_and_have_classes():
    tokens = tokenize(pd.Series(TEXTS), word_classes=["n"], stop_words=["小时", "分量"])
    assert tokens == [["卷饼", "卷饼"], ["卷饼"], ["米饭"], []]
    assert tokens.word_classes == [["n", "n"], ["n"], ["n"], []]


@given(st.lists(st.text("卷饼好吃的 Aab3，", max_size=20), max_size=8))
def test_the_table_counts_exactly_the_tokens(texts):
    tokens, found = tokenize(texts), count_words(iter(texts))
    assert {row.word: row.count for row in found} == Counter(chain(*tokens))
    assert {row.word: row.texts for row in found} == Counter(chain(*map(set, tokens)))


def test_chunks_change_nothing(monkeypatch):
    texts, groups = [*TEXTS, "Batteries", "battery", "battery"], [1, 2, 1, 2, 1, 2, 1]
    expected = count_words(texts, groups).to_table(), tokenize(texts).to_table()
    monkeypatch.setattr(batch, "CHUNK_CHARACTERS", 4)
    assert (count_words(texts, groups).to_table(), tokenize(texts).to_table()) == expected


@pytest.mark.parametrize("texts", [TEXTS, [], ["！"]])
@pytest.mark.parametrize("job", [count_words, tokenize])
def test_results_pickle(job, texts):
    result = job(texts)
    assert pickle.loads(pickle.dumps(result)).to_table() == result.to_table()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: count_words("一句话"), "many texts"),
        (lambda: count_words(TEXTS, ["a"]), "groups has 1 values for 4 texts"),
        (lambda: count_words(TEXTS, top=0), "top"),
        (lambda: tokenize(TEXTS, word_classes=["noun"]), "word_classes"),
    ],
)
def test_mistakes_are_named(call, message):
    with pytest.raises(InputError, match=message):
        call()
