"""The join against brute force, and the shape of the result."""

import pickle
import random
import tracemalloc
from itertools import islice

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wenheng import WenhengError, compare, find_duplicates
from wenheng.core.threads import thread_limit
from wenheng.similarity.compare import Comparison
from wenheng.similarity.duplicates import result
from wenheng.similarity.duplicates.join import CROWD

WORDS = ["电池", "续航", "很长", "屏幕", "的", "不", "好吃", "咖啡", "猫", "car", "the", "12", "！"]
few_texts = st.lists(st.lists(st.sampled_from(WORDS), max_size=6).map(" ".join), max_size=25)
thresholds = st.sampled_from([0.01, 0.3, 0.5, 0.8, 0.95, 1.0])


def families(count, longest, seed=0):
    """Texts of Zipf-distributed words, most of them changed copies of earlier ones."""
    rng = random.Random(seed)
    words = [
        chr(0x4E00 + rng.randrange(900)) + chr(0x4E00 + rng.randrange(900)) for _ in range(3000)
    ]
    weights = np.cumsum(1 / np.arange(1, 3001)).tolist()
    rows = []
    for _ in range(count):
        base = rng.choice(rows) if rows and rng.random() < 0.8 else None
        size, rate = len(base or ()) or rng.randint(1, longest), rng.random() ** 3
        fresh = rng.choices(words, cum_weights=weights, k=size)
        pairs = zip(base or fresh, fresh, strict=True)
        rows.append([new if rng.random() < rate else old for old, new in pairs])
    return list(map("，".join, rows))


def brute_force(found, count, *, within=True):
    vectors = found.vectors()
    scores = (vectors[:count] @ vectors[0 if within else count :].T).toarray().round(10)
    return np.triu(scores, 1) if within else scores


def assert_exact(found, scores):
    pairs = sorted(found.pairs())
    assert [list(pair[:2]) for pair in pairs] == np.argwhere(scores >= found.threshold).tolist()
    np.testing.assert_allclose([p.score for p in pairs], scores[scores >= found.threshold], 1e-8)


@given(few_texts, thresholds)
def test_pairs_equal_brute_force(texts, threshold):
    found = find_duplicates(texts, threshold)
    assert_exact(found, brute_force(found, len(texts)))


@given(few_texts, few_texts, thresholds)
def test_pairs_against_others_equal_brute_force(texts, others, threshold):
    found = find_duplicates(texts, threshold, against=others)
    assert_exact(found, brute_force(found, len(texts), within=False))


@pytest.mark.parametrize("threshold", [0.2, 0.5, 0.8, 0.99, 1.0])
@pytest.mark.parametrize(("count", "longest"), [(1500, 12), (500, 400)])
def test_pairs_equal_brute_force_among_crowds_and_long_texts(count, longest, threshold):
    found = find_duplicates(families(count, longest), threshold)
    scores = brute_force(found, count)
    assert np.any(scores >= threshold)
    assert_exact(found, scores)


def test_pairs_equal_brute_force_on_real_texts(corpora):
    texts = corpora.articles()[:700] + corpora.column("waimai10k/all")[:1500]
    found = find_duplicates(texts, 0.4)
    assert_exact(found, brute_force(found, len(texts)))


def test_a_pair_right_at_the_threshold_is_found():
    texts = families(60, 18)
    scores = np.triu(Comparison(texts).matrix(), 1)
    for left, right in np.argwhere((scores > 0.3) & (scores < 1))[:40].tolist():
        score = scores[left, right]
        assert (left, right, score) in set(find_duplicates(texts, score).pairs())
        assert (left, right, score) not in set(find_duplicates(texts, score + 1e-10).pairs())


def test_a_threshold_of_one_finds_the_same_terms_in_any_order():
    texts = ["电池，续航，很长，屏幕", "屏幕 很长 续航 电池", "电池，续航，很长"]
    assert list(find_duplicates(texts, 1).pairs()) == [(0, 1, 1.0)]


def test_a_pair_has_the_score_of_compare():
    texts = ["本店今日全场八折欢迎选购", "本店今天全场八折欢迎选购"]
    assert list(find_duplicates(texts).pairs()) == [(0, 1, compare(*texts))]


def test_texts_with_no_terms_match_nothing_and_keep_their_positions():
    found = find_duplicates(["", "！！！", "包邮到家", None, "！！！", "包邮到家"])
    assert list(found.pairs()) == [(2, 5, 1.0)]
    assert (found.groups, found.kept) == ([[2, 5]], [0, 1, 2, 3, 4])
    assert find_duplicates([""], against=[""]).duplicate_of == [None]
    assert find_duplicates([]).groups == find_duplicates(["猫"], against=[]).groups == []


def peak_bytes(work):
    tracemalloc.start()
    try:
        return work(), tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def test_fifty_thousand_copies_are_one_group_in_linear_memory():
    assert find_duplicates(["包邮到家", "包邮到家！"]).groups == [[0, 1]]
    found = find_duplicates(["包邮到家"] * 50_000)
    (groups, _), peak = peak_bytes(lambda: (found.groups, found.similar_to))
    assert peak < 20e6
    assert groups == [list(range(50_000))]
    assert list(islice(found.pairs(), 2)) == [(0, 1, 1.0), (0, 2, 1.0)]
    assert found.best(1)[-1] == [(49_999, 0, 1.0)]


def test_a_template_loses_only_its_reposts():
    notice = "尊敬的客户，包裹已送到小区东门的快递驿站，请凭取件码{}在营业时间内领取，感谢支持"
    texts = [notice.format(f"{a}-{b}") for a in range(50) for b in range(50, 90)]
    texts += [f"{texts[1234]}！", texts[1999].replace("，", " ")]
    found = find_duplicates(texts, 0.5)
    assert found.groups == [[1234, 2000], [1999, 2001]]
    assert len(found.best(10 * CROWD)[0]) == 10 * CROWD


@given(few_texts, thresholds)
def test_a_duplicate_is_the_first_text_with_no_difference(texts, threshold):
    found = find_duplicates(texts, threshold)
    for position, text in enumerate(texts):
        same = (earlier for earlier in range(position) if not found.difference(earlier, position))
        assert found.duplicate_of[position] == (next(same, None) if text.strip(" ！") else None)
    assert len(found.kept) + sum(len(group) - 1 for group in found.groups) == len(texts)


@given(few_texts, thresholds)
def test_a_text_is_similar_to_the_first_of_its_group(texts, threshold):
    found = find_duplicates(texts, threshold)
    pairs = {pair[:2] for pair in found.pairs()}
    leaders = [own if first is None else first for own, first in enumerate(found.similar_to)]
    for position, (leader, original) in enumerate(zip(leaders, found.duplicate_of, strict=True)):
        assert leaders[leader] == leader <= position
        if original is not None:
            assert leader == leaders[original]
        else:
            assert leader == position or (leader, position) in pairs
    assert not any(set(pair) <= set(leaders) for pair in pairs)
    assert find_duplicates(texts, threshold, safe=False).duplicate_of == found.similar_to


def test_a_duplicate_under_the_threshold_is_in_the_group_of_its_original():
    texts = ["女排逆转夺冠了", "女排逆转夺冠", "女排逆转夺冠\n责任编辑：王小明\n来源：新华网"]
    found = find_duplicates(texts)
    assert [pair[:2] for pair in found.pairs()] == [(0, 1)]
    assert (found.duplicate_of, found.similar_to) == ([None, None, 1], [None, 0, 0])


def test_groups_need_no_vectors(monkeypatch):
    monkeypatch.delattr(result, "TextVectors")
    found = find_duplicates(["包邮到家", "包邮到家！", "猫"])
    assert (found.groups, found.kept, found.difference(0, 1)) == ([[0, 1]], [0, 2], None)


def test_a_chain_loses_nothing():
    words = ["apple", "banana", "cherry", "damson", "elder", "figs", "grape", "hazel"]
    found = find_duplicates([" ".join(words[at : at + 6]) for at in range(3)], 0.75, safe=False)
    assert [pair[:2] for pair in found.pairs()] == [(0, 1), (1, 2)]
    assert found.groups == [[0, 1]]


@pytest.mark.parametrize("safe", [True, False])
def test_against_keeps_all_of_the_others_and_matches_no_text_with_another(safe):
    pushed = ["女排逆转夺冠", "固态电池量产在即", "固态电池量产在即！"]
    new = ["固态电池量产在即！", "楼市回暖", "楼市回暖", "快讯：女排逆转夺冠", "楼市回暖。"]
    found = find_duplicates(new, 0.7, against=pushed, safe=safe)
    assert found.duplicate_of == found.similar_to == [1, None, None, 0, None]
    assert found.groups == [[0, 3], [1, 0]]


def test_a_difference_follows_the_sides_of_its_pair():
    found = find_duplicates(["鱼香肉丝不好吃"], against=["鱼香肉丝好吃"])
    assert found.difference(0, 0) == ("negation", "不好吃", "好吃")
    assert found.kept_apart == [0]


@given(few_texts, st.integers(1, 3))
def test_the_best_matches_equal_brute_force(texts, top):
    found = find_duplicates(texts, 0.3)
    scores = brute_force(found, len(texts))
    scores = scores + scores.T
    for left, best in enumerate(found.best(top)):
        ranked = np.argsort(-scores[left], kind="stable")[:top]
        assert [pair[:2] for pair in best] == [(left, r) for r in ranked if scores[left, r] >= 0.3]


def test_any_thread_count_gives_the_same_result():
    texts = families(9000, 10)
    with thread_limit(1):
        alone = find_duplicates(texts)
        expected = (list(alone.pairs()), alone.groups)
    found = find_duplicates(iter(texts))
    assert (list(found.pairs()), found.groups) == expected


@pytest.mark.parametrize(
    "options", [{"synonyms": [["电脑", "计算机"]]}, {"stop_words": ["电脑", "计算机"]}]
)
def test_options_shape_the_cosine_and_make_no_duplicate(options):
    found = find_duplicates(["电脑坏了", "计算机坏了"], 1, **options)
    assert (found.similar_to, found.groups, found.kept_apart) == ([None, 0], [], [1])
    assert found.difference(0, 1) == ("word", "电脑", "计算机")


@pytest.mark.parametrize("option", ["analyzer", "idf", "synonyms", "stop_words"])
def test_a_bad_option_fails_at_the_call(option):
    with pytest.raises(WenhengError, match=option):
        find_duplicates(["猫"], **{option: 3})


REVIEWS = ["鱼香肉丝好吃", "鱼香肉丝不好吃", "鱼香肉丝好吃！", "猫"]


def test_a_result_pickles_before_and_after_use():
    found = find_duplicates(REVIEWS)
    fresh = pickle.dumps(found)
    expected = found.to_table("pairs"), found.to_table(similar=True)
    for copy in map(pickle.loads, (fresh, pickle.dumps(found))):
        assert (copy.to_table("pairs"), copy.to_table(similar=True)) == expected


def test_tables_name_texts_by_id_or_position():
    found = find_duplicates(REVIEWS)
    assert found.to_table(ids=list("abcd"), similar=True) == {
        "id": ["a", "b", "c", "d"],
        "duplicate_of": [None, None, "a", None],
        "group_size": [2, 1, 2, 1],
        "similar_to": [None, "a", "a", None],
        "similar_count": [3, 3, 3, 1],
    }
    assert found.to_table("groups")["duplicates"] == [[2]]
    matched = find_duplicates(["狗", "猫！"], against=REVIEWS)
    assert matched.to_table("pairs", against_ids=list("abcd"), top=1)["b"] == [None, "d"]


@pytest.mark.parametrize(
    "arguments", [{"view": "rows"}, {"ids": [1]}, {"against_ids": [1]}, {"top": 1}]
)
def test_a_table_refuses_bad_arguments(arguments):
    with pytest.raises(WenhengError) as raised:
        find_duplicates(REVIEWS).to_table(**arguments)
    assert [raised.value.about] == list(arguments)


@pytest.mark.parametrize(
    ("library", "maker"), [("pandas", "DataFrame"), ("polars", "DataFrame"), ("pyarrow", "table")]
)
@pytest.mark.parametrize("view", ["marks", "groups", "pairs"])
def test_data_frames_take_every_table(library, maker, view):
    make = getattr(pytest.importorskip(library), maker)
    for texts in (REVIEWS, []):
        table = find_duplicates(texts).to_table(view, similar=True)
        assert make(table).shape == (len(next(iter(table.values()))), len(table))


@pytest.mark.parametrize("threshold", [0, -1, 80, float("nan"), "0.8", True])
def test_a_bad_threshold_is_refused(threshold):
    with pytest.raises(WenhengError, match="threshold"):
        find_duplicates(["猫"], threshold)


def test_texts_of_like_length_have_the_score_that_compare_gives():
    words = ["电池", "续航", "工厂", "量产", "研究", "市场", "价格", "汽车", "材料", "安全", "技术"]
    for count in (30, 60, 120):
        texts = [
            "，".join(words[n % kinds] for n in range(length))
            for length, kinds in ((count, 8), (count + 9, 9), (2 * count, 11))
        ]
        scores = Comparison(texts).matrix()
        pairs = list(find_duplicates(texts, 0.1).pairs())
        assert [score for *_, score in pairs] == [scores[0, 1], scores[0, 2], scores[1, 2]]
