import pyarrow as pa
import pytest

from wenheng import KeywordExtractor, WenhengError
from wenheng.text import batch

TEXTS = ["卷饼好吃", "卷饼很好吃，米饭", "卷饼不好吃", "卷饼真不好吃，米饭"]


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


def test_stop_words_and_word_classes_apply():
    texts, groups = ["北京，电池，交付", "猫"], ["a", "b"]
    assert terms(texts, groups, stop_words=["北京"], word_classes=["n"])["a"] == ["电池"]


def test_food_reviews(corpora):
    by_label = terms(corpora.column("waimai10k/all"), corpora.column("waimai10k/all", "label"))
    assert "不好吃" in by_label["neg"]
    assert "好吃" not in by_label["neg"]
    assert "好吃" in by_label["pos"]


@pytest.mark.parametrize(
    ("groups", "message"),
    [([1, 1, 1, 1], "two groups"), ([1, 2], "4 texts, but groups has 2"), ("label", "for each")],
)
def test_mistakes_are_named(groups, message):
    with pytest.raises(WenhengError, match=message):
        terms(TEXTS, groups)
