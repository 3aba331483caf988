"""The paper's steps, against the formulas worked out in plain Python."""

import math
from collections import Counter

import numpy as np
import pytest

from wenheng import Analyzer, IdfTable, WeightSumClassifier
from wenheng.core.errors import InputError

TEXTS = ["电脑 电脑 芯片 显示器", "电脑 软件 猫", "球队 比赛 猫", "球队 软件 乒乓球 球队 猫"]
LABELS = ["科技", "科技", "体育", "体育"]


def by_hand(label, terms, longest):
    df = Counter(word for text in TEXTS for word in set(text.split()))
    own = " ".join(text for text, each in zip(TEXTS, LABELS, strict=True) if each == label)
    tf = {word: count * min(len(word), longest) for word, count in Counter(own.split()).items()}
    weights = {word: tf[word] * (1 + math.log(5 / (1 + df[word]))) for word in tf}
    kept = sorted(weights, key=weights.get, reverse=True)[:terms]
    return {word: weights[word] / math.hypot(*map(tf.get, kept)) for word in kept}


def scores(model, text):
    return dict(zip(model.classes_, model.decide([text]).scores[0], strict=True))


@pytest.mark.parametrize(("terms", "length_weight"), [(None, True), (None, False), (2, True)])
def test_a_text_scores_the_sum_of_its_terms_weights(terms, length_weight):
    model = WeightSumClassifier(terms=terms, length_weight=length_weight).fit(TEXTS, LABELS)
    text = "电脑 电脑 软件 显示器 乒乓球 猫 咖啡"
    for label, score in scores(model, text).items():
        weights = by_hand(label, terms, 4 if length_weight else 1)
        assert score == pytest.approx(sum(weights.get(word, 0) for word in set(text.split())))


def test_drops_stop_words_symbols_dates_numbers_and_measure_words():
    texts = ["我们今天的3.5万台电池，2024年5月 https://example.com 新闻", "球队"]
    model = WeightSumClassifier(stop_words=["新闻"]).fit(texts, ["科技", "体育"])
    assert model.top_terms() == {"科技": ["电池"], "体育": ["球队"]}


def test_only_synonym_lines_of_a_cilin_file_expand(tmp_path):
    path = tmp_path / "cilin.txt"
    path.write_text("Xa01A01= 电脑 计算机\nXa01A02# 猫 狗\n", encoding="gbk")
    model = WeightSumClassifier(synonyms=path).fit(TEXTS, LABELS)
    assert scores(model, "计算机") == scores(model, "电脑")
    assert [each.label for each in model.classify(["计算机", "狗"])] == ["科技", None]


def test_synonyms_in_a_class_take_their_highest_weight_and_do_not_chain():
    groups = [["电脑", "芯片"], ["芯片", "晶片"]]
    model = WeightSumClassifier(synonyms=groups).fit(TEXTS, LABELS)
    weights = by_hand("科技", None, 4)
    assert scores(model, "芯片")["科技"] == pytest.approx(weights["电脑"])
    assert scores(model, "晶片")["科技"] == pytest.approx(weights["芯片"])


def test_expanding_the_text_sums_over_its_words_and_their_synonyms(tmp_path):
    groups = [["计算机", "电脑", "芯片"], ["咖啡", "绿茶"]]
    WeightSumClassifier(synonyms=groups, expand="text").fit(TEXTS, LABELS).save(tmp_path / "m")
    model, weights = WeightSumClassifier.load(tmp_path / "m"), by_hand("科技", None, 4)
    for text in ("计算机", "计算机 电脑"):
        assert scores(model, text)["科技"] == pytest.approx(weights["电脑"] + weights["芯片"])
    assert [each.label for each in model.classify(["咖啡", "", "球队"])] == [None, None, "体育"]
    assert model.explain("新计算机")[0].text == "计算机"


def test_a_synonym_that_would_be_cut_in_two_is_still_found():
    assert len(Analyzer().segment("个人计算设备")) > 1
    model = WeightSumClassifier(synonyms=[["电脑", "个人计算设备"]]).fit(TEXTS, LABELS)
    assert model.classify(["买个人计算设备"])[0].label == "科技"


def test_a_long_text_is_cut_to_its_heaviest_terms():
    model = WeightSumClassifier().fit(TEXTS, LABELS)
    filler = [f"word{number}x " * 9 for number in range(3000)]
    texts = ["".join(filler[1:]) + "电脑", "".join(filler) + "电脑"]
    assert [each.label for each in model.classify(texts)] == ["科技", None]


def test_idf_comes_from_a_table_or_from_all_texts(tmp_path):
    path = tmp_path / "idf.txt"
    path.write_text("电脑 2\n芯片 12\n", encoding="utf-8")
    model = WeightSumClassifier(idf=IdfTable.open(path)).fit(TEXTS, LABELS)
    assert scores(model, "芯片")["科技"] / scores(model, "电脑")["科技"] == pytest.approx(12 / 6)
    model = WeightSumClassifier().fit(TEXTS, LABELS, ["电脑 咖啡", "电脑 绿茶"])
    ratio = (1 + np.log(7 / 2)) / (3 * (1 + np.log(7 / 5)))
    assert scores(model, "芯片")["科技"] / scores(model, "电脑")["科技"] == pytest.approx(ratio)


@pytest.mark.parametrize("options", [{"terms": 0}, {"expand": "both"}, {"idf": "idf.txt"}])
def test_bad_options_are_refused(options):
    with pytest.raises(InputError, match=next(iter(options))):
        WeightSumClassifier(**options).fit(TEXTS, LABELS)
