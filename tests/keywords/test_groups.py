import pyarrow as pa
import pytest

from wenheng import KeywordExtractor, WenhengError
from wenheng.text import batch

TEXTS = ["卷饼，好吃", "卷饼，很好吃，米饭", "卷饼，不好吃", "卷饼，真不好吃，米饭"]


def terms(texts, groups, **options):
    by_group = KeywordExtractor(**options).by_group(texts, groups)
    return {group: [keyword.text for keyword in found] for group, found in by_group.items()}


def test_what_all_groups_share_is_left_out_and_negation_is_kept():
    assert terms(TEXTS, [5, 5, 0, 0]) == {5: ["好吃"], 0: ["不好吃"]}


def test_a_text_without_a_group_is_only_background():
    assert terms(TEXTS, pa.array(["good", "good", None, ""])) == {"good": ["好吃"]}


def test_a_pair_that_holds_together_replaces_its_halves(monkeypatch):
    monkeypatch.setattr(batch, "CHUNK_CHARACTERS", 10)
    texts = ["固态电池的成本", "固态电池", "neural networks", "a Neural network", "", "！"]
    assert terms(texts, list("aabbcc")) == {
        "a": ["固态电池", "成本"],
        "b": ["neural networks"],
        "c": [],
    }


def test_a_verdict_goes_to_its_subject_and_waits_are_one_term():
    texts = ["隔音差", "隔音太差了", "隔音比较差", "等了两个小时", "等了3小时", "位置"]
    assert terms(texts, list("aaabbc")) == {"a": ["隔音差"], "b": ["小时"], "c": ["位置"]}


def test_a_term_has_its_count_and_its_share_of_texts():
    found = KeywordExtractor().by_group(["电池，电池，电池", "电池", "", "", "猫"], list("aaaab"))
    assert found["a"] == [("电池", 1.0)]
    assert found.to_table()["keywords"] == [
        [{"text": "电池", "score": 1.0, "count": 4, "share": 0.5}],
        [{"text": "猫", "score": 1.0, "count": 1, "share": 1.0}],
    ]


def test_stop_words_and_word_classes_apply():
    texts, groups = ["北京，电池，交付", "猫"], ["a", "b"]
    assert terms(texts, groups, stop_words=["北京"], word_classes=["n"])["a"] == ["电池"]


def test_food_reviews(corpora):
    by_label = terms(corpora.column("waimai10k/all"), corpora.column("waimai10k/all", "label"))
    assert {"不好吃", "凉", "小时"} <= set(by_label["neg"])
    assert "好吃" not in by_label["neg"]
    assert "好吃" in by_label["pos"]


@pytest.mark.parametrize(
    ("groups", "message"),
    [([1, 1, 1, 1], "two groups"), ([1, 2], "groups has 2 values for 4"), ("label", "for each")],
)
def test_mistakes_are_named(groups, message):
    with pytest.raises(WenhengError, match=message):
        terms(TEXTS, groups)


def test_a_verdict_is_worded_as_most_texts_word_it():
    reviews = ["服务有些差", "服务很差", "服务差", "服务很差", "位置不错"]
    first = KeywordExtractor().by_group(reviews, [1, 1, 1, 1, 5]).terms[1][0]
    assert (first.text, first.count) == ("服务很差", 4)
