import pickle
from itertools import product

import pytest

from wenheng import IdfTable, KeywordExtractor, Weighting
from wenheng.text import batch

NAME, FOOTER = "澜芯通", "关注星河财讯，每天三分钟读懂天下大事"
WHO, WHAT = (
    ["工厂", "医院", "学校", "银行", "港口", "农场"],
    ["平台", "芯片", "服务", "订单", "设备", "软件"],
)
TEXTS = [
    f"{who}{verb}{NAME}{what}，{who}的负责人说，有了{NAME}，{verb}{what}的成本更低。\n{FOOTER}"
    for (who, verb), what in product(
        zip(WHO, ["采购", "试用", "部署", "投资", "引进", "租用"], strict=True), WHAT
    )
]


def found(extractor):
    return " ".join(keyword.text for keyword in extractor.extract(TEXTS[:1], 30)[0])


@pytest.mark.parametrize("given", [list, iter])
@pytest.mark.parametrize("plain", [False, True])
def test_fit_learns_words_and_lines_and_they_pickle(given, plain):
    extractor = pickle.loads(pickle.dumps(KeywordExtractor(plain=plain).fit(given(TEXTS))))
    assert NAME in extractor.analyzer.learned
    assert NAME in found(extractor)
    assert "星河" not in found(extractor)


def test_another_fit_forgets_them():
    extractor = KeywordExtractor().fit(TEXTS).fit(["电池"])
    assert not extractor.analyzer.learned
    assert "星河" in found(extractor)


@pytest.mark.parametrize(
    "options",
    [
        {"learn": False},
        {"idf": IdfTable().update(["电池"])},
        {"weighting": Weighting(idf="plain+1")},
    ],
)
def test_nothing_is_learned(options):
    extractor = KeywordExtractor(**options).fit(TEXTS)
    assert not extractor.analyzer.learned
    assert "星河" in found(extractor)


def test_a_stream_is_learned_from_in_part_and_counted_whole(monkeypatch):
    monkeypatch.setattr("wenheng.text.learning.sample.SAMPLE_CHARACTERS", 100)
    monkeypatch.setattr(batch, "CHUNK_CHARACTERS", 100)
    extractor = KeywordExtractor().fit(iter(["电池"] * 200 + TEXTS))
    assert not extractor.analyzer.learned
    assert extractor._table.text_count == 200 + len(TEXTS)


@pytest.mark.parametrize("learn", [False, True])
def test_groups_learn_for_one_call(learn):
    extractor = KeywordExtractor(learn=learn)
    by_group = extractor.by_group(iter([*TEXTS, "猫"]), [1] * len(TEXTS) + [2], 30)
    terms = " ".join(term.text for term in by_group[1])
    assert (NAME in terms, "星河" in terms) == (learn, not learn)
    assert not extractor.analyzer.learned
