"""Learning words from texts. All the examples are model-written."""

import pickle
import random
from collections import Counter

import numpy as np
import pytest

from wenheng import Analyzer, Classifier, IdfTable, Index, InputError, Vectorizer, load_classifier
from wenheng.text.learning import sample
from wenheng.text.learning.runs import grouped
from wenheng.text.lexicon.trie import build_trie, with_routes
from wenheng.text.lexicon.trie_kernels import BASE, COST, NO_ROUTE, PARENT, WORD
from wenheng.text.pieces import UNLISTED
from wenheng.text.strings import Strings, code_points

FRAMES = [
    "{}受到市场关注。",
    "专家谈到了{}的前景。",
    "我们在会上讨论{}，收获很多。",
    "多家企业看好{}并加大投入。",
    "这份报告分析{}如何改变生活。",
    "关于{}，各方看法不一。",
    "学生们也想了解{}是什么。",
    "昨天的节目介绍{}及其历史。",
    "有人质疑{}能否持续。",
    "他写了一本研究{}的书。",
]
WORDS = ["新域生产力", "大图谱", "积点制", "网劫", "浅海经济", "澜芯通"]


def texts_with(*words):
    return [frame.format(word) for word in words for frame in FRAMES]


TEXTS = texts_with(*WORDS)


@pytest.fixture(scope="module")
def learned():
    return Analyzer().learn(TEXTS)


@pytest.mark.parametrize("lexicon", ["current", "jieba"])
def test_finds_the_words_and_no_part_of_one(lexicon):
    plain = Analyzer(lexicon=lexicon)
    analyzer = plain.learn(TEXTS)
    for word in WORDS:
        assert analyzer.learned[word] == len(FRAMES)
        assert word in analyzer.segment(f"大家都在说{word}的事")
    assert not [
        part for part in analyzer.learned for word in WORDS if part != word and part in word
    ]
    assert not plain.learned


@pytest.mark.parametrize("cut", ["扩大 图谱 规模", "加大 图谱 投入", "互联网 劫持"])
@pytest.mark.parametrize("copies", [1, 1000])
def test_a_learned_word_breaks_no_listed_one(cut, copies):
    assert Analyzer().learn(TEXTS * copies).segment(cut.replace(" ", "")) == cut.split()


@pytest.mark.parametrize(
    "phrase",
    ["很便宜", "的发展", "不知道", "过程中", "3亿元", "王毅表示", "说一说", "这件事", "那条路"],
)
def test_a_phrase_is_not_learned(phrase):
    assert not Analyzer().learn(texts_with(phrase)).learned


def test_a_measure_word_and_its_noun_are_not_learned():
    texts = [frame.format(f"{'这那'[i % 2]}句话") for i, frame in enumerate(FRAMES)]
    assert not Analyzer().learn(texts).learned


def test_a_word_wins_over_a_learned_word_inside_it():
    analyzer = Analyzer().learn(texts_with("亚残运", "亚残运会"))
    assert analyzer.segment_many(["亚残运", "亚残运会"]) == [["亚残运"], ["亚残运会"]]


def test_reposts_and_credits_make_no_words():
    assert not Analyzer().learn(["澜芯通受到市场关注。"] * 50).learned
    signed = [f"{frame.format('天气')}【编辑:邵澜琪】" for frame in FRAMES]
    assert not Analyzer().learn(signed).learned


def test_reposts_are_counted_once_a_word_is_found():
    assert Analyzer().learn(TEXTS * 3).learned["网劫"] == 3 * len(FRAMES)


def test_a_word_is_listed_as_most_often_typed():
    analyzer = Analyzer().learn(["先说网劫。", *texts_with("網劫")])
    assert dict(analyzer.learned) == {"網劫": len(FRAMES) + 1}
    assert analyzer.terms("网劫") == ["网劫"]
    assert analyzer.learn(texts_with("网劫")) == analyzer


@pytest.mark.parametrize(
    "texts",
    [[], [""], [None], ["plain English"] * 9, ["好"], ["哈" * 50_000], ["\0好\ud800\r"] * 9],
)
def test_nothing_to_learn(texts):
    assert Analyzer().learn(texts) == Analyzer()


def test_one_text_is_refused():
    with pytest.raises(InputError, match="many texts"):
        Analyzer().learn("一段文字")


def test_a_character_outside_the_lexicon_is_left_out():
    analyzer = Analyzer().learn(texts_with("\U0002a6a5芯通", "网劫"))
    assert list(analyzer.learned) == ["网劫"]


def test_learning_again_keeps_what_was_known(learned):
    assert learned.learn(TEXTS) == learned
    more = learned.learn(texts_with("岚渡桥"))
    assert list(more.learned) == [*learned.learned, "岚渡桥"]
    assert more.with_words(["星澜"]).learned == more.learned
    with pytest.raises(TypeError):
        more.learned["网劫"] = 1


def test_a_user_word_still_wins():
    analyzer = Analyzer(["模型"]).learn(TEXTS)
    assert analyzer.segment("大模型和网劫") == ["大", "模型", "和", "网劫"]


def test_a_learned_synonym_still_competes(learned):
    vectorizer = Vectorizer(analyzer=learned, synonyms=[["大模型", "语言模型"]])
    assert "扩大" in vectorizer.fit(["扩大模型规模"]).get_feature_names_out()


def test_a_large_input_is_sampled_evenly_and_always_alike(monkeypatch):
    monkeypatch.setattr(sample, "SAMPLE_CHARACTERS", 20_000)
    texts = [f"第{number}条" for number in range(100_000)]
    chosen = sample.sample_of(texts)
    assert chosen == sample.sample_of(iter(texts))
    assert 8_000 < sum(map(len, chosen)) <= 20_000
    quarters = Counter(int(text[1:-1]) // 25_000 for text in chosen)
    assert min(quarters[quarter] for quarter in range(4)) > 0.2 * len(chosen)


def test_a_book_is_sampled_by_passages(monkeypatch):
    monkeypatch.setattr(sample, "SAMPLE_CHARACTERS", 200_000)
    assert 50_000 < sum(map(len, sample.sample_of(["书" * 2_000_000]))) <= 200_000


def test_threads_and_iterators_change_nothing(monkeypatch):
    texts = TEXTS * 500
    monkeypatch.setenv("WENHENG_THREADS", "1")
    alone = Analyzer().learn(texts)
    monkeypatch.setenv("WENHENG_THREADS", "4")
    assert Analyzer().learn(iter(texts)) == alone


def test_stored_files_keep_learned_words(learned, tmp_path):
    assert learned != Analyzer()
    copy = pickle.loads(pickle.dumps(learned))
    assert (copy, hash(copy), copy.segment("网劫")) == (learned, hash(learned), ["网劫"])
    Vectorizer(analyzer=learned).fit(TEXTS).save(tmp_path / "vectors")
    assert Vectorizer.load(tmp_path / "vectors").transform(["浅海经济"]).nnz == 1
    Classifier(analyzer=learned).fit(TEXTS, ["甲", "乙"] * 30).save(tmp_path / "model")
    assert load_classifier(tmp_path / "model").predict(TEXTS[:1])
    IdfTable(analyzer=learned).update(TEXTS).save(tmp_path / "idf")
    assert IdfTable.load(tmp_path / "idf").analyzer == learned


def test_an_idf_table_and_a_job_pool_their_learned_words(learned):
    table = IdfTable(analyzer=learned).update(TEXTS)
    assert table.analyzer_with(Analyzer(["星澜"])).learned == learned.learned
    other = Analyzer().learn(texts_with("岚渡桥"))
    assert set(table.analyzer_with(other).learned) == {*learned.learned, "岚渡桥"}


def test_an_index_keeps_its_learned_words(learned, tmp_path):
    with Index(tmp_path / "index", create=True, analyzer=learned) as index:
        index.add(["a"], ["浅海经济起飞"])
    for given in (None, Analyzer(), learned):
        with Index(tmp_path / "index", analyzer=given) as index:
            assert index.analyzer == learned
            assert len(index.search("浅海经济")) == 1
    with pytest.raises(InputError, match="learned"):
        Index(tmp_path / "index", analyzer=learned.learn(texts_with("岚渡桥")))


def test_grouping_agrees_with_numpy_as_the_table_grows():
    keys = np.random.default_rng(0).integers(-200_000, 200_000, 500_000) << 20
    groups = grouped(keys)
    _, firsts, counts = np.unique(keys, return_index=True, return_counts=True)
    assert np.array_equal(groups.firsts, np.sort(firsts))
    assert np.array_equal(groups.counts, counts[np.argsort(firsts)])
    assert np.array_equal(keys[groups.firsts][groups.numbers], keys)


@pytest.mark.parametrize("seed", range(20))
def test_a_trie_with_more_routes_agrees_with_a_dict(seed):
    draw = random.Random(seed)

    def some(count):
        return sorted({"".join(draw.choices("abcdef", k=draw.randint(1, 6))) for _ in range(count)})

    old, new = sorted({*some(150), *"abcdef"}), some(draw.randint(1, 80))
    trie = with_routes(build_trie(Strings.of(old), 7), Strings.of(new), np.arange(len(new)))
    costs = dict.fromkeys(old, 7) | {word: cost for cost, word in enumerate(new)}
    for word in [*old, *new, *some(300)]:
        slot, *codes = trie.alphabet[code_points(word)]
        for code in codes:
            child = trie.nodes[slot, BASE] + code
            slot = child if trie.nodes[child, PARENT] == slot else 0
        node = trie.nodes[slot]
        assert node[COST] == costs.get(word, NO_ROUTE)
        assert node[WORD] == (old.index(word) if word in old else UNLISTED)


def test_news(corpora):
    analyzer = Analyzer().learn(corpora.articles()[:4000])
    assert {"亚残运会", "王楚钦", "董宇辉"} <= analyzer.learned.keys()
    assert not {"日电", "亿元", "质生产力", "月中旬"} & analyzer.learned.keys()
