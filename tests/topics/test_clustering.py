"""Sorting texts into topics. The texts are model-written, or made of made-up words."""

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score, normalized_mutual_info_score

from wenheng.core.threads import thread_limit
from wenheng.topics import clustering
from wenheng.topics.clustering import NO_TOPIC, Clustering
from wenheng.topics.reposts import originals
from wenheng.topics.results import by_size
from wenheng.vectors.options import Options

COMPLAINTS = """
    房间隔音太差，晚上很吵 隔音不好，隔壁说话都听得见 晚上马路噪音大，吵得睡不着
    隔音效果差，一夜没睡好 空调噪音很吵
    早餐品种太少 早餐很难吃，品种单一 自助早餐不新鲜 早餐的粥是凉的 早餐九点就没有了
    前台服务态度很差 前台办理入住太慢 服务员态度冷淡 前台态度不耐烦 服务态度需要改进
    停车场太小，没有车位 停车要另外收费 车位紧张，停车不方便 地下停车场很难找
    量子力学的诠释
""".split()  # noqa: SIM905
CANNED = ("房间隔音太差，半夜被隔壁吵醒", "早餐种类丰富，面条味道很好", "停车场车位太少，收费也贵")


def generate(sizes, seed=0):
    """Texts of six words from their topic's own forty, and four that any text may have."""
    random = np.random.default_rng(0)
    syllables = [consonant + vowel for consonant in "bdfgkmnprtvz" for vowel in "aiou"]
    words = np.array(["".join(random.choice(syllables, 3)) for _ in range(1000)])
    random, topics = np.random.default_rng(seed), np.repeat(np.arange(len(sizes)), sizes)
    drawn = [
        np.r_[40 * n + random.integers(40, size=6), random.integers(600, 1000, 4)] for n in topics
    ]
    return [" ".join(words[random.permutation(each)]) for each in drawn], topics


def labels_of(texts, count=None):
    return by_size(Clustering(texts, count, Options()).found.labels, np.arange(len(texts)))[0]


@pytest.mark.parametrize("count", [None, 4])
def test_twenty_texts_are_enough_and_a_stray_gets_no_topic(count):
    labels = labels_of(COMPLAINTS, count)
    assert adjusted_rand_score(np.repeat(range(4), 5)[:19], labels[:19]) == 1
    assert labels[19] == NO_TOPIC


@pytest.mark.parametrize("count", [None, 5])
def test_topics_of_very_unequal_size_come_largest_first(count):
    texts, topics = generate([1500, 500, 200, 100, 50])
    assert np.mean(labels_of(texts, count) == topics) > 0.95


def test_neither_order_nor_threads_change_the_answer():
    texts = generate([120, 80, 40])[0]
    order = np.random.default_rng(0).permutation(len(texts))
    first = Clustering(texts, None, Options()).found
    with thread_limit(1):
        second = Clustering([texts[row] for row in order], None, Options()).found
    assert (first.labels[order] == second.labels).all()
    assert (first.typicality[order] == second.typicality).all()


def test_reposts_weigh_once_and_share_their_label():
    texts, topics = generate([100, 100, 100])
    reposts = [f"{texts[0]} via{number}" for number in range(300)] + [texts[0]] * 300
    labels = labels_of(texts + reposts)
    assert adjusted_rand_score(topics, labels[:300]) > 0.95
    assert set(labels[300:]) == {labels[0]} == {0}


def test_reposts_of_a_stray_make_no_topic_while_they_are_rare():
    texts = generate([300, 200])[0]
    assert set(labels_of(texts + [f"量子力学的诠释 {n}" for n in range(4)])[500:]) == {NO_TOPIC}


@pytest.mark.parametrize("count", [None, 3, 8])
@pytest.mark.parametrize("form", ["{}", "{}，第{}次入住", "您好，我的问题是{}，请尽快处理，单号{}"])
def test_canned_answers_are_topics(form, count):
    texts = [form.format(CANNED[number % 3], number) for number in range(90)]
    found = Clustering(texts, count, Options())
    assert adjusted_rand_score([0, 1, 2] * 30, found.found.labels) == 1
    others = ["隔壁太吵，隔音差", "早餐的面条好吃", "电梯太慢"]
    assert found.place(others).labels.tolist() == [*found.found.labels[:2], NO_TOPIC]


def test_canned_answers_on_one_subject_share_a_topic():
    labels = labels_of(COMPLAINTS * 5)
    assert adjusted_rand_score([*np.repeat(range(4), 5)[:19], 4], labels[:20]) == 1


def test_a_canned_answer_joins_the_free_texts_on_its_subject_or_stands_alone():
    texts = COMPLAINTS + [CANNED[0]] * 10 + ["发票抬头开错了"] * 10
    labels = labels_of(texts)
    assert set(labels[20:30]) == {labels[0]}
    assert labels[30] not in {*labels[:30], NO_TOPIC}
    assert labels_of(texts, 4).max() == 3


def test_a_canned_answer_is_in_every_sample(monkeypatch):
    monkeypatch.setattr(clustering, "SAMPLE_TEXTS", 50)
    labels = labels_of(generate([600, 400])[0] + ["发票抬头开错了"] * 20)
    assert labels[-1] not in {*labels[:1000], NO_TOPIC}


@pytest.mark.parametrize(("subjects", "each"), [(1, 2), (2, 2), (3, 2), (4, 3), (3, 5)])
def test_a_handful_of_texts(subjects, each):
    labels = labels_of([COMPLAINTS[5 * n + at] for n in range(subjects) for at in range(each)])
    assert labels.min() == 0
    assert adjusted_rand_score(np.repeat(range(subjects), each), labels) == 1


def test_a_week_of_news_has_no_topic_that_catches_all(corpora):
    labels = labels_of(corpora.articles()[:1800])
    assert np.bincount(labels + 1).max() < 0.25 * len(labels)


def test_texts_that_fill_in_one_form_are_not_reposts():
    form = (
        "尊敬的客户您好，感谢您在百忙之中填写本次入住体验问卷，我们会认真对待每一条意见。您的反馈："
    )
    assert originals([form + text for text in COMPLAINTS], Options()).tolist() == list(range(20))


def test_texts_outside_the_sample_are_placed_alike(monkeypatch):
    monkeypatch.setattr(clustering, "SAMPLE_TEXTS", 400)
    texts, topics = generate([900, 600, 300])
    labels = labels_of([*texts, "", *COMPLAINTS[::5]])
    assert np.mean(labels[:-5] == topics) > 0.95
    assert set(labels[-5:]) == {NO_TOPIC}


def test_a_text_that_mixes_topics_is_less_typical():
    texts = generate([100, 100])[0]
    mixed = " ".join(texts[0].split()[:5] + texts[-1].split()[:5])
    typicality = Clustering([*texts, mixed], 2, Options()).found.typicality
    assert typicality[-1] < np.quantile(typicality, 0.2)


@pytest.mark.parametrize("count", [None, 1, 50])
@pytest.mark.parametrize("texts", [[], [""], ["！", "。"], ["球队"], ["球队", "\ud800楼盘"]])
def test_texts_with_nothing_in_common_get_no_topic(texts, count):
    assert labels_of(texts, count).tolist() == [NO_TOPIC] * len(texts)


def test_more_topics_than_the_texts_can_fill():
    assert 4 <= labels_of(COMPLAINTS, 100).max() + 1 <= 10


@pytest.mark.parametrize("count", [None, 10])
def test_real_headlines(corpora, count):
    texts, classes = (
        corpora.column("thucnews-titles/dev", each)[::2] for each in ("text", "label")
    )
    labels = labels_of(texts, count)
    assert normalized_mutual_info_score(classes, labels) > 0.5
    assert np.mean(labels != NO_TOPIC) > 0.9
