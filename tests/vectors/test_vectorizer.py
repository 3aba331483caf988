import pickle
from collections import Counter
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.base import clone
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline

from wenheng import Analyzer, Vectorizer, WenhengError
from wenheng.core.threads import thread_limit
from wenheng.text import batch
from wenheng.vectors.keys import KIND_NAMES

TEXTS = [
    "固态电池量产 in 2027",
    "电池续航很长，電池好",
    "Batteries and a battery",
    "",
    "星澜云盘上线👍",
]
TOKENS = st.sampled_from(["电池", "電池", "星澜云盘", "猫", "The", "the", "a b", "\0", "7"])
documents = st.lists(st.lists(TOKENS, max_size=12), min_size=2, max_size=8).filter(any)


def by_name(vectorizer, matrix):
    names = vectorizer.get_feature_names_out()
    return [dict(zip(names[row.indices], row.data, strict=True)) for row in matrix]


def counts(texts, **options):
    vectorizer = Vectorizer(idf=None, norm=None, **options)
    return by_name(vectorizer, vectorizer.fit_transform(texts))


def assert_same_rows(ours, theirs):
    assert ours == [pytest.approx(row, abs=1e-9) for row in theirs]


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ({}, {}),
        ({"tf": "log", "norm": "l1"}, {"sublinear_tf": True, "norm": "l1"}),
        ({"tf": "binary", "norm": None}, {"binary": True, "norm": None}),
        ({"idf": "plain+1"}, {"smooth_idf": False}),
        ({"idf": "none"}, {"use_idf": False}),
    ],
)
@given(documents, documents)
def test_equals_scikit_learn(ours, theirs, fitted, new):
    mine, peer = Vectorizer(**ours), TfidfVectorizer(analyzer=list, **theirs)
    assert_same_rows(
        by_name(mine, mine.fit_transform(fitted)), by_name(peer, peer.fit_transform(fitted))
    )
    assert_same_rows(by_name(mine, mine.transform(new)), by_name(peer, peer.transform(new)))


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize(
    ("tf", "t"), [("raw", "n"), ("log", "l"), ("binary", "b"), ("augmented", "a")]
)
@pytest.mark.parametrize(("idf", "i"), [("plain", "f"), ("probabilistic", "p"), ("none", "n")])
@pytest.mark.parametrize(("norm", "n"), [("l2", "c"), (None, "n")])
def test_equals_gensim(tf, t, idf, i, norm, n):
    from gensim.corpora import Dictionary
    from gensim.models import TfidfModel

    random = np.random.default_rng(0)
    rows = [[f"w{rank}" for rank in random.zipf(1.5, 30) % 40] for _ in range(12)]
    words = Dictionary(rows)
    model = TfidfModel(dictionary=words, smartirs=t + i + n)
    expected = [{words[k]: weight for k, weight in model[words.doc2bow(row)]} for row in rows]
    vectorizer = Vectorizer(tf=tf, idf=idf, norm=norm, base=2)
    assert_same_rows(by_name(vectorizer, vectorizer.fit_transform(rows)), expected)


def test_bm25():
    vectorizer = Vectorizer(tf="bm25", idf="bm25", norm=None, k1=1.5, b=0.5)
    rows = by_name(vectorizer, vectorizer.fit_transform([["a", "a", "b"], ["b"]]))
    assert rows[0]["a"] == pytest.approx(np.log(2) * 2 * 2.5 / (2 + 1.5 * (0.5 + 0.5 * 3 / 2)))


def test_the_default_keeps_a_word_that_every_text_has():
    vectorizer = Vectorizer()
    rows = by_name(vectorizer, vectorizer.fit_transform(["电池很好", "电池不行"]))
    assert all(row["电池"] > 0 for row in rows)


def test_each_kind_of_feature():
    text = ["猫吃鱼，Go cat"]
    assert counts(text, features=["chars"]) == [Counter("猫吃鱼Gocat")]
    assert counts(text, features=["char_pairs"]) == [Counter(["猫吃", "吃鱼", "Go", "ca", "at"])]
    assert counts(text, features=["word_pairs"]) == [Counter(["猫吃", "吃鱼", "Go cat"])]
    assert counts(["cat"], features=["letter_triples"]) == [Counter([" ca", "cat", "at "])]
    assert counts(["猫猫"], features=["chars", "char_pairs"]) == [
        {"chars:猫": 2, "char_pairs:猫猫": 1}
    ]


@given(documents)
def test_word_pairs_of_ready_tokens(rows):
    rows = [[token.replace(" ", "") for token in row] for row in rows]
    expected = [Counter([*row, *(f"word_pairs:{a} {b}" for a, b in pairwise(row))]) for row in rows]
    assert counts(rows, features=["words", "word_pairs"]) == expected


def test_spellings_meet_in_one_column_that_is_shown_as_typed():
    assert counts(["乾隆 GPU cars", "干隆 ｇｐｕ car"]) == [{"乾隆": 1, "GPU": 1, "cars": 1}] * 2


def test_no_two_columns_share_a_name():
    features = ["word_pairs", "letter_triples"]
    vectorizer = Vectorizer(features=features).fit(["about a cab", "研究生命，研究生的命"])
    assert len(vectorizer.vocabulary_) == len(vectorizer.idf_)
    assert vectorizer.vocabulary_ is vectorizer.vocabulary_


def test_limits():
    rows = [["a", "b", "c", "c", "c"], ["a", "b"], ["a", "d"]]
    for options, kept in [
        ({"min_df": 2}, "ab"),
        ({"min_df": 0.9}, "a"),
        ({"max_df": 0.7}, "bcd"),
        ({"max_df": 1}, "cd"),
        ({"max_features": 2}, "ac"),
    ]:
        assert counts(rows, **options) == [Counter(t for t in row if t in kept) for row in rows]


def test_stop_words():
    text = ["我们的电池不好 and the computers"]
    assert set(counts(text, stop_words=True)[0]) == {"电池", "不好", "computers"}
    assert set(counts(text, stop_words=["電池", "Computer", "的", "the"])[0]) == {
        "我们",
        "不好",
        "and",
    }


def test_partial_fits_threads_and_chunks_all_equal_one_fit(monkeypatch):
    texts = [f"{text} {n} w{n % 9}" for n in range(40) for text in TEXTS]
    options = {"features": KIND_NAMES, "min_df": 2, "tf": "bm25"}
    with thread_limit(1):
        whole = Vectorizer(**options)
        expected = whole.fit_transform(texts)
    monkeypatch.setattr(batch, "CHUNK_ROWS", 7)
    parts = Vectorizer(**options).partial_fit(texts[:1]).partial_fit(iter(texts[1:]))
    assert list(parts.get_feature_names_out()) == list(whole.get_feature_names_out())
    assert (parts.transform(texts) != expected).nnz == 0
    assert (Vectorizer(**options).fit_transform(texts) != expected).nnz == 0


def test_new_text_never_grows_the_vocabulary():
    vectorizer = Vectorizer(features=["words", "word_pairs"]).fit(TEXTS)
    width = len(vectorizer.get_feature_names_out())
    matrix = vectorizer.transform(["zebra quagga 9999", None])
    assert (matrix.shape, matrix.nnz) == ((2, width), 0)
    assert vectorizer.transform([]).shape == (0, width)


def test_saves_and_pickles_with_the_users_words(tmp_path):
    analyzer = Analyzer(["星澜云盘"])
    fitted = Vectorizer(features=KIND_NAMES, analyzer=analyzer, stop_words={"and"}).fit(TEXTS)
    fitted.save(tmp_path / "vectors.model")
    copies = [Vectorizer.load(tmp_path / "vectors.model"), pickle.loads(pickle.dumps(fitted))]
    for vectorizer in (fitted, *copies):
        vectorizer.partial_fit(["星澜云盘 and 电池"])
    for copy in copies:
        assert copy.vocabulary_ == fitted.vocabulary_
        assert "星澜云盘" in copy.vocabulary_
        assert (copy.transform(TEXTS) != fitted.transform(TEXTS)).nnz == 0


def test_works_inside_scikit_learn():
    texts, labels = ["球队比赛获胜", "楼盘房价上涨"] * 6, [0, 1] * 6
    pipeline = make_pipeline(Vectorizer(analyzer=Analyzer(["球队"])), LogisticRegression())
    pipeline.set_params(vectorizer__tf="log")
    assert cross_val_score(pipeline, texts, labels, cv=3).tolist() == [1, 1, 1]
    assert clone(pipeline).fit(texts, labels).predict(["房价"]).tolist() == [1]
    assert "tf='log'" in repr(pipeline)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: Vectorizer().transform(TEXTS), "not fitted"),
        (lambda: Vectorizer().fit(TEXTS).set_params(tf="log").transform(TEXTS), "not fitted"),
        (lambda: Vectorizer().fit("电池"), "many texts"),
        (lambda: Vectorizer().fit(["！", ""]), "the texts hold none"),
        (lambda: Vectorizer().fit(["电池", ["电池"]]), "mixed"),
        (lambda: Vectorizer().fit([[1, 2]]), "strings"),
        (lambda: Vectorizer(min_df=9).fit(TEXTS), "leave none"),
        (lambda: Vectorizer(max_df=1.5).fit(TEXTS), "max_df"),
        (lambda: Vectorizer(max_features=0).fit(TEXTS), "max_features"),
        (lambda: Vectorizer(tf="sublinear").fit(TEXTS), "choose from"),
        (lambda: Vectorizer(features=[]).fit(TEXTS), "choose from"),
        (lambda: Vectorizer(base=1).fit(TEXTS), "base"),
        (lambda: Vectorizer(stop_words="english").fit(TEXTS), "list of words"),
        (lambda: Vectorizer(analyzer="char").fit(TEXTS), "Analyzer"),
        (lambda: Vectorizer().set_params(ngram_range=2), "no argument"),
    ],
)
def test_mistakes_are_caught_at_the_door(call, cause):
    with pytest.raises(WenhengError, match=cause):
        call()


def test_a_file_of_format_1_gives_the_same_weights():
    vectorizer = Vectorizer.load(Path(__file__).parents[1] / "fixtures/format-1/vectorizer.model")
    [row] = by_name(vectorizer, vectorizer.transform(["星瀾雲盤 cloud drive"]))
    assert (len(row), row["星澜云盘"]) == (37, pytest.approx(0.16040241))
    assert sum(row.values()) == pytest.approx(6.04607182)
