import math
import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.feature_extraction.text import TfidfVectorizer

from wenheng import Analyzer, IdfTable, Weighting, WenhengError, compare, compare_pairs
from wenheng.core.threads import thread_limit
from wenheng.similarity.compare import MAX_MATRIX_TEXTS, Comparison

PAPER = ["a b c d e", "a b c f", "a g h i", "a j k", "b l"]
texts = st.lists(
    st.sampled_from(
        [*"电池续航长短不好吃，。 \n\0👍𠮷\ud800", "Cars ", "the ", "ﬁne", "12.5%", "é"]
    ),
    max_size=30,
).map("".join)


def test_two_short_texts_need_no_corpus():
    assert 0.3 < compare("电池续航长", "电池续航短") < 1
    assert compare("电池续航长", "电池续航长") == 1


@pytest.mark.parametrize("empty", ["", "！！！", None, math.nan])
def test_a_text_with_no_terms_matches_nothing(empty):
    assert compare_pairs([empty, empty, "猫"], [empty, "猫", "猫"]).tolist() == [0, 0, 1]


def test_words_that_an_idf_table_lacks_count_in_the_norm():
    table = IdfTable().update(["咖啡", "绿茶", "咖啡 牛奶"])
    assert 0 < compare("咖啡期货暴跌交易所停牌", "咖啡", idf=table) < 0.7


def test_function_words_weigh_little():
    assert compare("the price of the oil", "the end of the film") < 0.1


def test_short_texts_meet_in_their_characters():
    assert compare("本店今日全场八折欢迎选购", "本店今天全场八折欢迎选购") > 0.9
    assert compare("recieve the parcel", "receive the parcel") > compare(
        "forward the parcel", "receive the parcel"
    )


def test_long_texts_do_not_meet_in_their_characters():
    assert compare("蜜蜂，" * 30, "蜂蜜，" * 30) > 0.5
    assert compare("蜜蜂，" * 300, "蜂蜜，" * 300) == 0


def test_the_score_has_no_step_where_a_text_becomes_long():
    words = [f"{chr(0x4E00 + 2 * number)}{chr(0x4E01 + 2 * number)}，" for number in range(260)]
    grown = ["".join(words[:size]) for size in range(20, 260)]
    assert compare_pairs(grown[:-1], grown[1:]).min() > 0.93


@pytest.mark.parametrize("times", [30, 60, 150])
def test_a_text_loses_nothing_for_being_longer_than_the_other(times):
    assert compare("女足，奥运会", "女足，奥运会，" * times) == 1
    comparison = Comparison(["女足无缘奥运会", "女足，奥运会，球队，" * times])
    score = comparison.scores(0, 1)[0]
    assert 0.4 < score == comparison.scores(1, 0)[0] < 1
    assert sum(term.score for term in comparison.terms(0, 1)) == pytest.approx(score)


def test_long_texts_beside_them_do_not_make_short_texts_characters_rare():
    pair = ["我们的咖啡", "我们的橄榄"]
    articles = [f"{number}，" + "我们的天气，" * 70 for number in range(3000)]
    assert Comparison(pair + articles).scores(0, 1)[0] <= compare(*pair)


def test_script_width_case_and_punctuation_change_nothing():
    assert compare("這款ＧＰＵ的續航很長！", "这款gpu的续航很长") == 1


@given(texts, texts)
def test_a_score_is_symmetric_and_its_terms_add_up_to_it(a, b):
    score = compare(a, b)
    assert 0 <= score <= 1
    assert score == compare(b, a) == compare_pairs([a], [b])[0]
    terms = Comparison([a, b]).terms(0, 1, top=None)
    assert sum(term.score for term in terms) == pytest.approx(score, abs=1e-9)
    assert all(term.text in a for term in terms)


def test_terms_are_shown_as_typed_with_their_characters_inside():
    terms = Comparison(["這款電池 Charging 很慢", "电池 charged 快"]).terms(0, 1)
    assert {term.text for term in terms} == {"電池", "Charging"}
    assert [term.text for term in Comparison(["绿色植物", "植物的根"]).terms(0, 1)] == ["植物"]


def test_an_idf_table_fixes_the_weights():
    table = IdfTable().update(["电池续航", "电池容量", "屏幕"])
    filler = [f"电池型号{number}" for number in range(3000)]
    pair = ("电池续航长", "电池容量大")
    left, right = ([text, *filler] for text in pair)
    assert compare_pairs(left, right, idf=table)[0] == compare(*pair, idf=table)
    assert compare_pairs(left, right)[0] < compare(*pair)


def test_synonyms_count_as_one_word(tmp_path):
    path = tmp_path / "synonyms.txt"
    path.write_text("电脑,计算机\ncar, motor vehicle\n", encoding="utf-8")
    assert compare("电脑坏了", "计算机坏了") < 0.7
    assert compare("电脑坏了", "计算机坏了", synonyms=path) == 1
    assert compare("two Cars", "two motor vehicle", synonyms=path) == 1
    assert compare("电脑坏了", "电视坏了", synonyms=path) == compare("电脑坏了", "电视坏了")


def test_a_word_in_several_groups_belongs_to_the_first():
    groups = [["电脑", "主机"], ["主机", "东道主", "主办方"]]
    assert compare_pairs(
        ["主机", "主机", "东道主"], ["电脑", "东道主", "主办方"], synonyms=groups
    ).round().tolist() == [1, 0, 1]


def test_a_user_word_is_not_taken_for_a_typo():
    def score(name):
        pair = (f"{name}，{filler * 300}" for filler in ("产品，", "天气，"))
        return compare(*pair, analyzer=Analyzer([name]))

    assert score("星澜云盘") >= score("光合作用") > 0


def test_the_papers_raw_count_cosines():
    scores = Comparison(PAPER, weighting=Weighting("raw", "none")).scores(0, [1, 2, 3, 4])
    assert scores.round(6).tolist() == [0.67082, 0.223607, 0.258199, 0.316228]


def test_the_papers_tfidf_lowers_its_first_pair():
    assert 0 < Comparison(PAPER, weighting=Weighting("relative", "plain")).scores(0, 1)[0] < 0.67


def test_the_textbook_method_equals_scikit_learn_even_with_repeated_texts():
    corpus = [*PAPER, "a a b k k k", PAPER[1], PAPER[1]]
    matrix = TfidfVectorizer(analyzer=str.split, sublinear_tf=True).fit_transform(corpus)
    ours = Comparison(corpus, weighting=Weighting("log")).matrix()
    np.testing.assert_allclose(ours, (matrix @ matrix.T).toarray(), atol=1e-9)


def test_stop_words_and_the_heaviest_terms():
    raw = Weighting("raw", "none")
    assert compare("猫和狗", "鱼和鸟", weighting=raw) == pytest.approx(1 / 3)
    assert compare("猫和狗", "鱼和鸟", weighting=raw, stop_words=True) == 0
    assert compare("x x x y y z", "x x y w", weighting=raw, stop_words=["w"], max_terms=2) == (
        pytest.approx(8 / math.sqrt(13 * 5))
    )


def test_columns_and_thread_counts_give_the_same_scores():
    left = [f"第{number}号电池续航{number % 7}小时" for number in range(9000)]
    with thread_limit(1):
        expected = compare_pairs(left, left[::-1])
    assert np.array_equal(compare_pairs(pd.Series(left), reversed(left)), expected)
    assert compare_pairs([], []).shape == (0,)
    assert compare_pairs([], [], weighting=Weighting(), max_terms=1).shape == (0,)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: compare_pairs(["a"], ["a", "b"]), "1 and 2"),
        (lambda: compare_pairs("电池", "续航"), "many texts"),
        (lambda: compare(["a"], "a"), "expected one text"),
        (lambda: compare("a", "b", idf="table.idf"), "no such IDF table"),
        (lambda: compare("a", "b", weighting="raw"), "Weighting"),
        (lambda: compare("a", "b", max_terms=5), "give weighting"),
        (lambda: compare("a", "b", weighting=Weighting(), max_terms=0), "from 1 up"),
        (lambda: Comparison(["a"]).scores(0, 1), "no position"),
        (lambda: Comparison(["a"] * (MAX_MATRIX_TEXTS + 1)).matrix(), "too many"),
    ],
)
def test_mistakes_are_named(call, message):
    with pytest.raises(WenhengError, match=message):
        call()


@pytest.mark.parametrize(
    "name", ["iPhone 15 Pro", "Galaxy S23 Ultra", "华为Mate 60 Pro 512 G", "ＲＴＸ ４０９０"]
)
def test_spaces_around_a_model_number_do_not_count(name):
    squeezed = re.sub(r" (?=\d)|(?<=\d) ", "", name)
    assert compare(squeezed, name) == 1
    assert sum(term.score for term in Comparison([squeezed, name]).terms(0, 1)) == pytest.approx(1)


@pytest.mark.parametrize(
    "spellings",
    [
        ["MacBookAir", "MacBook Air", "macbook air"],
        ["GalaxyS24Ultra", "Galaxy S24 Ultra", "galaxy s24 ultra"],
        ["iPadProMax", "iPad Pro Max"],
        ["ThinkPadX1Carbon", "ThinkPad X1 Carbon"],
        ["iPhone YouTube WiFi", "iphone youtube wifi"],
        ["café", "CAFÉ", "cafe\u0301", "cafe"],
        ["Škoda Citroën2 Łódź", "skoda citroen 2 lodz"],
    ],
)
def test_a_name_scores_the_same_however_it_is_typed_and_wherever_it_stands(spellings):
    for margin in range(70):
        texts = ["a" * margin + " iPod", "", *(f"{name}{' ' * margin}" for name in spellings)]
        assert (Comparison(texts).matrix()[2:, 2:] == 1).all()


def test_accents_stay_in_explanations_and_in_the_users_own_words():
    assert Comparison(["un café", "cafe"]).terms(0, 1)[0].text == "café"
    assert compare("café", "咖啡馆", synonyms=[["咖啡馆", "café"]]) == 1
    assert compare("été MacBookAir 电脑", "电脑", stop_words=["été", "macbookair"]) == 1


def test_another_spelling_is_closer_than_another_model():
    phone = "华为Mate60 Pro 12+512G"
    assert compare(phone, "华为 Mate 60 Pro 12GB+512GB") > compare(phone, "华为Mate50 Pro 12+512G")


def test_a_long_text_is_cut_once_for_all_its_explanations(monkeypatch):
    long = "，".join(f"第{number}批固态电池" for number in range(200))
    texts = [long, "固态电池量产", "第7批电池"]
    expected = [Comparison(texts).terms(0, right) for right in (1, 2)]
    comparison, cut = Comparison(texts), []
    segment = Analyzer.segment
    monkeypatch.setattr(Analyzer, "segment", lambda *given: cut.append(given[1]) or segment(*given))
    assert [comparison.terms(0, right) for right in (1, 2)] == expected
    assert all(expected)
    assert cut == [long]


def test_addresses_and_the_users_own_words_are_not_spaced():
    assert compare("Mate60", "Mate 50", analyzer=Analyzer(["mate60"])) < compare(
        "Mate60", "Mate 50"
    )
    assert compare("Win11 电脑", "电脑", stop_words=["win11"]) == 1
    assert compare("Win11", "视窗", synonyms=[["视窗", "win11"]]) == 1
    assert compare("https://example.com/ab12", "12") == 0
