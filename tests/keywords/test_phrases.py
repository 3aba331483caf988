import gc
import pickle
import re
from concurrent.futures import ThreadPoolExecutor

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wenheng import Analyzer, IdfTable, KeywordExtractor, Weighting, WenhengError, extract_keywords
from wenheng.core.threads import thread_limit
from wenheng.text import batch

BATTERIES = "固态电池量产在即，多家车企加快布局。固态电池能量密度更高。"
ENGLISH = (
    "Sparse matrix solvers\nWe propose a new sparse matrix solver for real-time fluid simulation. "
    "The solver uses 12 GB and improves battery life."
)
FRAGMENTS = re.split(
    "/", "固态/电池/不/很/好吃/的/，/。/《/》/“/”/3/年/李/not/real/-/time/cars/'s/·/👍/ /\n"
)
mixed_texts = st.lists(st.sampled_from(FRAGMENTS) | st.text(max_size=2), max_size=25).map("".join)


def found(text, top=30, **options):
    return [keyword.text for keyword in extract_keywords(text, top, **options)]


def test_a_repeated_phrase_leads_and_its_halves_stay_out():
    keywords = found(BATTERIES)
    assert keywords[0] == "固态电池"
    assert "能量密度" in keywords
    assert not {"固态", "电池", "电池量产"} & set(keywords)


def test_a_half_that_also_stands_alone_is_a_keyword():
    assert {"固态电池", "电池"} <= set(found(f"{BATTERIES}电池的回收，电池的价格，都要看电池。"))


def test_numbers_and_function_words_are_not_keywords():
    assert found("我们认为2024年的3.5万台电池，我们已经交付了") == ["电池", "交付"]


@pytest.mark.parametrize("plain", [False, True])
@pytest.mark.parametrize(
    "noise",
    [
        "2024-01-02 10:30",
        "于二〇二四年三月五日",
        "上周五下午三点半",
        "百分之三十",
        "一百二十万",
        "3月份",
        "3成",
        "20万欧元",
        "１２．５％",
        "https://example.com/a?id=7",
        "someone@example.com",
        "on March 5th, 2024 at 3pm",
        "twenty-five",
        "100mg",
        "👍🏽",
    ],
)
def test_amounts_dates_and_addresses_are_not_keywords(noise, plain):
    assert found(f"电池，{noise}", plain=plain) == ["电池"]


@pytest.mark.parametrize("text", ["会不会掉色", "能不能掉色", "掉色不掉色"])
def test_a_question_denies_nothing(text):
    assert found(text) == ["掉色"]


@pytest.mark.parametrize(
    ("text", "kept", "opposite"),
    [
        ("这家的饼不好吃", "不好吃", "好吃"),
        ("这家的饼不是很好吃", "不是很好吃", "好吃"),
        ("没有以前好吃", "没有以前好吃", "好吃"),
        ("菜不太新鲜", "不太新鲜", "新鲜"),
        ("不太好吃", "不太好吃", "好吃"),
        ("还没收到货呢", "没收到货", "到货"),
        ("不建议购买", "不建议购买", "购买"),
        ("這家的餅不好吃", "不好吃", "好吃"),
        ("青菜不大新鲜", "不大新鲜", "新鲜"),
        ("永不回购", "永不回购", "回购"),
        ("没有想象中好吃", "没有想象中好吃", "好吃"),
        ("沒有店裡的好吃了", "沒有店裡的好吃", "好吃"),
        ("不如上一次好吃，失望", "不如上一次好吃", "好吃"),
        ("菜比不上超市的新鲜", "比不上超市的新鲜", "新鲜"),
        ("the charger doesnt work", "doesnt work", "work"),
        ("The screen is not very bright", "not very bright", "bright"),
        ("The charger doesn’t work", "doesn’t work", "work"),
    ],
)
@pytest.mark.parametrize("stop_words", [(), ("不", "很", "没有", "not", "very")])
def test_a_keyword_keeps_its_negation(text, kept, opposite, stop_words):
    keywords = found(text, stop_words=stop_words)
    assert any(keyword.endswith(kept) for keyword in keywords)
    assert opposite not in keywords


@pytest.mark.parametrize(
    "complaint",
    [
        "早餐不好",
        "隔音差",
        "房间隔音比较差",
        "卫生间有点脏",
        "饭都凉了",
        "汤洒了",
        "上网都上不了",
        "空调开不了",
        "wifi连不上",
        "电梯不能使用",
        "隔音真的是差",
        "饭菜真差",
        "味道好差",
        "品质越来越差",
        "退款一直退不了",
        "续航很差",
    ],
)
def test_a_complaint_keeps_its_subject(complaint):
    assert found(f"我来了，{complaint}。") == [complaint]


@pytest.mark.parametrize(
    ("text", "keyword"),
    [
        ("百度发布新模型", "百度"),
        ("太吵了", "吵"),
        ("送餐员态度特别差", "态度特别差"),
        ("客服服务态度差", "服务态度差"),
        ("电影票房破百亿", "电影票房"),
        ("等了一个多小时", "一个多小时"),
        ("We waited 2 hours", "2 hours"),
        ("延长使用寿命，靠液晶显示", "液晶显示"),
        ("Exercises for back pain", "back pain"),
        ("We ran out of toilet paper", "toilet paper"),
        ("the parking lot", "parking lot"),
        ("Sicily is an island", "Sicily"),
        ("A week in Sicily", "Sicily"),
    ],
)
def test_no_list_vetoes_a_subject(text, keyword):
    assert keyword in found(text)


@pytest.mark.parametrize(
    "text", ["水温，三百度", "在3个月内向水温", "Luckily, 水温", "Highly, 水温, really, a lot"]
)
def test_amounts_and_adverbs_that_look_like_names_stay_out(text):
    assert found(text) == ["水温"]


@pytest.mark.parametrize("plain", [False, True])
def test_boilerplate_is_no_keyword_and_places_are_as_typed(plain):
    text = "回复@爱吃橘子的阿狸:耳机&nbsp;[笑cry]<b>电池</b>【编辑:某某】"
    (keywords,) = KeywordExtractor(plain=plain).explain([text])
    assert {text[slice(*keyword.spans[0])] for keyword in keywords} == {"耳机", "电池"}


def test_a_formula_counts_a_text_as_it_is():
    assert "nbsp" in found("电池&nbsp;", weighting=Weighting(idf="none"))


@pytest.mark.parametrize("text", ["没有香菜很好吃", "没有香菜，好吃", "没吃过这么好吃的煎饼"])
def test_praise_after_a_negation_is_no_comparison(text):
    assert "好吃" in found(text)


@pytest.mark.parametrize(
    ("text", "compound"),
    [
        ("固态电池量产 batteries", "固态电池"),
        ("量子计算机研究取得突破", "量子计算机"),
        ("跨境电商迎来新机遇", "跨境电商"),
        ("機器學習在醫療影像的應用", "機器學習"),
        ("深度学习", "深度学习"),
    ],
)
def test_a_headline_keeps_its_compound_whole(text, compound):
    keywords = found(text)
    assert compound in keywords[:2]
    assert not {compound[:2], compound[2:]} & set(keywords)


def test_english_phrases_end_at_verbs_and_function_words():
    keywords = found(ENGLISH)
    assert keywords[0] == "Sparse matrix solvers"
    assert {"real-time fluid simulation", "battery life"} <= set(keywords[:5])


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("重读《我的前半生》", "我的前半生"),
        ("共建“一带一路”的倡议", "一带一路"),
        ("蔡徐坤的新歌", "蔡徐坤"),
        ("安装Visual Studio Code以后", "Visual Studio Code"),
        ("The verdict was Google's.", "Google"),
        ("這款筆記型電腦很輕", "筆記型電腦"),
        ("美元的走势", "美元"),
        ("乾隆的字画", "乾隆"),
    ],
)
def test_names_are_whole_and_as_typed(text, name):
    assert name in found(text)


@pytest.mark.parametrize("mark", ["\n", "\r\n", "。"])
def test_a_short_first_line_or_sentence_is_the_title(mark):
    def lead_of_first(separator):
        scores = dict(extract_keywords(f"the coffee{separator}the barley, the walnut"))
        return scores["coffee"] / scores["barley"]

    assert lead_of_first(mark) > 1.8 * lead_of_first(", ")


def test_a_phrase_is_counted_in_full_deep_into_a_long_text():
    text = "苹果，香蕉，" * 400 + "固态电池，" * 50
    by_text = {k.text: k for k in KeywordExtractor().explain([text])[0]}
    assert by_text["固态电池"].tf == 50
    assert by_text["固态电池"].spans == [(2400 + 5 * i, 2404 + 5 * i) for i in range(50)]


@given(st.lists(mixed_texts, max_size=4))
def test_keywords_are_distinct_ranked_placed_and_independent_of_other_texts(texts):
    extractor, term_of = KeywordExtractor(), Analyzer(stem=False).term_of
    for text, keywords in zip(texts, extractor.explain(texts), strict=True):
        assert [keyword[:2] for keyword in keywords] == extract_keywords(text)
        assert extract_keywords(text, 3) == extract_keywords(text)[:3]
        scores = [keyword.score for keyword in keywords]
        assert scores == sorted(scores, reverse=True)
        assert all(0 < score <= 1 for score in scores)
        assert len({term_of(keyword.text) for keyword in keywords}) == len(keywords)
        for keyword in keywords:
            assert text[slice(*keyword.spans[0])] == keyword.text == keyword.text.strip()
            assert len(keyword.spans) == keyword.tf


def test_stop_words_and_stop_phrases_are_in_no_keyword():
    assert found(BATTERIES, stop_words=["電池"])[0] == "固态"
    without_phrase = found(f"{BATTERIES}电池的回收", stop_words=["固态电池", ""])
    assert "电池" in without_phrase
    assert not any("固态" in keyword for keyword in without_phrase)
    assert "battery" not in " ".join(found(ENGLISH, stop_words=["Battery Life"]))


def test_word_classes_filter_by_the_last_word():
    text = "我们在北京交付电池，用GPU"
    assert set(found(text, word_classes=["n"])) == {"北京", "电池"}
    assert found(text, word_classes="ns") == ["北京"]
    assert found(text, word_classes=["eng"], plain=True) == ["GPU"]


def test_a_user_word_is_one_keyword():
    analyzer = Analyzer(["星澜云盘", "β受体阻滞剂"])
    assert set(found("用星澜云盘，和β受体阻滞剂", analyzer=analyzer)) == {"星澜云盘", "β受体阻滞剂"}


def test_a_corpus_outweighs_the_background_only_when_it_is_large():
    text = "电解质，苹果"
    assert found(text)[0] == "电解质"
    assert KeywordExtractor().fit(["电解质"] * 3).extract([text])[0][0].text == "电解质"
    assert KeywordExtractor().fit(["电解质"] * 5000).extract([text])[0][0].text == "苹果"


def test_a_table_fixes_the_weights_and_brings_its_words():
    table = IdfTable(analyzer=Analyzer(["星澜云盘"])).update(["电解质"] * 5000)
    text = ["电解质，苹果，星澜云盘"]
    fixed = KeywordExtractor(idf=table).extract(text)
    assert [keyword.text for keyword in fixed[0]] == ["星澜云盘", "苹果", "电解质"]
    assert KeywordExtractor(idf=table).fit(["苹果"] * 9000).extract(text) == fixed


def test_a_fitted_extractor_pickles():
    extractor = KeywordExtractor(stop_words=["车企"], word_classes=["n"]).fit(["固态电池"] * 3000)
    copy = pickle.loads(pickle.dumps(extractor))
    assert copy.extract([BATTERIES]) == extractor.extract([BATTERIES])
    assert copy.extract([BATTERIES]) != [extract_keywords(BATTERIES)]


@pytest.mark.parametrize("plain", [False, True])
def test_results_do_not_depend_on_threads_or_chunks(plain, monkeypatch):
    texts, extractor = [BATTERIES, ENGLISH, "", "不好吃"] * 20, KeywordExtractor(plain=plain)
    with thread_limit(1):
        expected = extractor.extract(texts)
    monkeypatch.setattr(batch, "CHUNK_CHARACTERS", 100)
    with ThreadPoolExecutor(8) as callers:
        assert list(callers.map(extractor.extract, [texts] * 8)) == [expected] * 8


@pytest.mark.parametrize("plain", [False, True])
def test_texts_with_nothing_to_say_keep_their_place(plain):
    extractor = KeywordExtractor(plain=plain)
    texts = pd.Series(["", None, "！！！", "猫", "\0\ud800"], dtype=object)
    assert [[k.text for k in row] for row in extractor.explain(texts)] == [[], [], [], ["猫"], []]
    assert extractor.explain([""]) == [[]]
    assert extractor.extract([]) == []


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda: extract_keywords("电池", 0), "top is 0"),
        (lambda: extract_keywords("电池", 10**6), "at most"),
        (lambda: extract_keywords(["电池"]), "one text"),
        (lambda: KeywordExtractor().extract("电池"), r"pass \[text\]"),
        (lambda: KeywordExtractor(stop_words="的"), "list of words"),
        (lambda: KeywordExtractor(word_classes=["noun"]), "word_classes is 'noun'"),
        (lambda: KeywordExtractor(idf="news.idf"), "no such IDF table"),
    ],
)
def test_mistakes_are_named(mistake, message):
    with pytest.raises(WenhengError, match=message):
        mistake()


def test_kept_keywords_cost_the_cycle_collector_nothing():
    found = [*extract_keywords(BATTERIES), *KeywordExtractor(plain=True).extract([ENGLISH])[0]]
    assert set(map(gc.is_tracked, found)) == {False}
    assert pickle.loads(pickle.dumps(found)) == found
