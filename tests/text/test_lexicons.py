"""The current lexicon, and jieba's beside it."""

import pytest

from wenheng import (
    Analyzer,
    Classifier,
    IdfTable,
    Index,
    InputError,
    Vectorizer,
    load_classifier,
    segment,
)

JIEBA = Analyzer(lexicon="jieba")
TEXTS, LABELS = ["区块链和碳中和", "女排逆转夺冠"], ["科技", "体育"]


@pytest.mark.parametrize(
    "cut",
    [
        "区块链 和 碳中和",
        "吐槽 内卷",
        "与 泽连斯基 会谈",
        "王楚钦 夺冠",
        "大模型 与 智能体",
        "扩大 模型 规模",
        "参考 公式",
        "小红书 上 的 网红",
        # Phrases and fragments of the source are no words.
        "价格 更 高",
        "孩子 们 带 着 行李",
        "26 万 元",
        # 内 is "within" after a length of time, and only there.
        "3 个 月 内 向 法院",
        "24 小时 内 向 警方",
        "半年 内 在 全国",
        "他 平时 内向",
    ],
)
def test_cuts(cut):
    assert segment(cut.replace(" ", "")) == cut.split()


@pytest.mark.parametrize("name", ["邵澜琪", "卡洛斯蒂娜"])  # Model-written.
def test_a_name_that_the_lexicon_lacks_is_guessed(name):
    assert segment(f"记者采访了{name}教授") == ["记者", "采访", "了", name, "教授"]


def test_a_long_run_of_name_characters_is_not_one_word():
    pieces = segment("阿" * 300)
    assert "".join(pieces) == "阿" * 300
    assert max(map(len, pieces)) <= 20


def test_radicals_from_a_pdf_give_the_same_terms():
    assert Analyzer().terms("⻓江⼤桥") == Analyzer().terms("长江大桥")


def test_new_words_have_a_background_idf_between_the_common_and_the_unknown():
    idf = IdfTable().idf
    assert idf("中国") < idf("区块链") < idf("星澜云盘")


def test_a_tag_is_no_part_of_a_dictionary_word(tmp_path):
    path = tmp_path / "words.txt"
    path.write_text("ChatGPT n\n维生素C n\nmachine learning\n", encoding="utf-8")
    assert Analyzer(dictionaries=path).words == ("ChatGPT", "machine learning", "维生素C")


def test_stored_files_keep_their_lexicon(tmp_path):
    Vectorizer(analyzer=JIEBA).fit(TEXTS).save(tmp_path / "vectors")
    Classifier(analyzer=JIEBA).fit(TEXTS, LABELS).save(tmp_path / "model")
    IdfTable(analyzer=JIEBA).update(TEXTS).save(tmp_path / "idf")
    Index(tmp_path / "index", create=True, analyzer=JIEBA).close()
    vectorizer = Vectorizer.load(tmp_path / "vectors")
    assert vectorizer.transform(["区块链"]).nnz == 2
    assert load_classifier(tmp_path / "model").analyzer == JIEBA
    assert "区块" in Vectorizer(idf=tmp_path / "idf").fit(TEXTS).vocabulary_
    with Index(tmp_path / "index", analyzer=Analyzer()) as index:
        assert index.analyzer == JIEBA
        index.rebuild(analyzer=Analyzer())
        assert index.analyzer.lexicon == "current"


def test_a_table_refuses_the_other_lexicon():
    with pytest.raises(InputError, match="counted with the lexicon 'current'"):
        Vectorizer(analyzer=JIEBA, idf=IdfTable().update(TEXTS)).fit(TEXTS)


def test_an_unknown_lexicon_is_named():
    with pytest.raises(InputError, match="lexicon"):
        Analyzer(lexicon="new")
