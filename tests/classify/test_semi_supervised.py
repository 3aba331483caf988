"""Learning from unlabelled text, in closed and open sets."""

import numpy as np
import pandas as pd
import pytest
from numba.extending import is_jitted

from benchmarks.classify_setups import draw_few, load_set
from wenheng import Analyzer, Classifier, WeightSumClassifier
from wenheng.classify import class_priors, semi_supervised, svm_kernels, table_kernels
from wenheng.core.errors import InputError

WATCHED = {"体育": 20, "房产": 20}
STREAM = {"体育": 200, "房产": 200, "科技": 200, "美食": 200, "旅游": 200}
both = pytest.mark.parametrize("kind", [Classifier, WeightSumClassifier])


def watched_only(labels):
    return [label if label in WATCHED else None for label in labels]


def test_unlabelled_text_teaches_words_that_no_labelled_text_has(headlines):
    few = ["球队比赛", "球队冠军", "楼盘开盘", "楼盘房价"], ["体育", "体育", "房产", "房产"]
    assert Classifier().fit(*few).classify(["教练"])[0].label is None
    model = Classifier().fit(*few, headlines({"体育": 300, "房产": 300})[0])
    assert [each.label for each in model.classify(["教练", "别墅"])] == ["体育", "房产"]


def test_class_sizes_come_from_unlabelled_text(headlines):
    skewed = {"体育": 900, "房产": 60, "科技": 40}
    model = Classifier(analyzer=Analyzer(lexicon="jieba"))
    model.fit(*headlines(dict.fromkeys(skewed, 10)), headlines(skewed, seed=1)[0])
    assert model.score(*headlines(skewed, seed=2)) > 0.97


def test_unmixing_undoes_a_known_confusion():
    confusion, shares = np.array([[0.7, 0.3], [0.1, 0.9]]), np.array([0.8, 0.2])
    assert class_priors.unmix(shares @ confusion, confusion, np.full(2, 0.5)) == pytest.approx(
        shares, 0.1
    )


def test_a_topic_claims_the_components_where_its_labels_are_dense():
    topics_and_none = np.array([[9, 9, 1, 0, 0], [0, 0, 0, 9, 9], [0, 0, 0, 0, 90]])
    claimed = class_priors.claims(topics_and_none, np.full(5, 100)) > 0.5
    assert claimed.tolist() == [[1, 1, 0, 0, 0], [0, 0, 0, 1, 0]]


@both
def test_labelled_texts_among_the_unlabelled_change_nothing(kind, headlines):
    (texts, labels), stream = headlines(WATCHED), headlines(STREAM, seed=1)[0]
    apart, among = (
        kind(open_set=True).fit(texts, labels, each) for each in (stream, texts + stream)
    )
    assert (apart.predict_proba(stream) == among.predict_proba(stream)).all()


@pytest.mark.parametrize(("labels", "size"), [(20, 20), (20, 800), (500, 100)])
def test_an_open_set_finds_a_topic_of_any_size(headlines, labels, size):
    stream = STREAM | {"体育": size}
    model = Classifier(open_set=True).fit(
        *headlines({"体育": labels}), headlines(stream, seed=1)[0]
    )
    texts, truth = headlines(STREAM, seed=2)
    found, wanted = np.array(model.decide(texts).labels()) == "体育", np.array(truth) == "体育"
    assert found[wanted].mean() > 0.8
    assert found[~wanted].mean() < 0.1


def test_guesses_that_do_harm_are_dropped(headlines, monkeypatch):
    def backwards(self, labelled):
        targets = sort(self, labelled)
        targets.columns[len(labelled) :] ^= 1
        return targets

    sort = semi_supervised.ClosedLabeller.sort
    monkeypatch.setattr(semi_supervised.ClosedLabeller, "sort", backwards)
    unlabelled, labels = headlines({"体育": 1000, "房产": 1000}, seed=1)
    assert Classifier().fit(*headlines(WATCHED), unlabelled).score(unlabelled, labels) > 0.95


@both
def test_an_open_set_learns_what_else_there_is_from_unlabelled_text(kind, headlines):
    model = kind(open_set=True).fit(*headlines(WATCHED), headlines(STREAM, seed=1)[0])
    texts, labels = headlines(STREAM, seed=2)
    assert model.score(texts, watched_only(labels)) > 0.88
    decisions = model.decide(["红烧肉做法", "球队夺冠"])
    assert decisions.labels() == [None, "体育"]
    assert not decisions.pushed[0]
    assert decisions.probabilities[0].sum() < 0.5
    assert set(model.predict(texts)) == set(WATCHED)


@both
@pytest.mark.parametrize("unlabelled_size", [0, 1, 100])
def test_an_open_set_learns_from_rows_marked_as_none(kind, headlines, unlabelled_size):
    texts, labels = headlines(dict.fromkeys(STREAM, 30))
    unlabelled = headlines(STREAM, seed=1)[0][:unlabelled_size]
    model = kind(open_set=True).fit(texts, pd.Series(watched_only(labels)), unlabelled)
    found = model.decide(["红烧肉做法火锅", "楼盘开盘房价", "景区门票酒店"]).labels()
    assert found == [None, "房产", None]


@both
def test_one_watched_topic(kind, headlines):
    model = kind(open_set=True).fit(*headlines({"体育": 20}), headlines(STREAM, seed=1)[0])
    assert model.decide(["球队比赛夺冠", "楼盘开盘房价"]).labels() == ["体育", None]


@both
@pytest.mark.parametrize("unlabelled", [None, [], ["", " "], ["！！！"]])
def test_an_open_set_with_nothing_else_to_learn_from_is_refused(kind, headlines, unlabelled):
    with pytest.raises(InputError, match="what else there is"):
        kind(open_set=True).fit(*headlines(WATCHED), unlabelled)


@both
@pytest.mark.parametrize("open_set", [False, True])
@pytest.mark.parametrize("unlabelled", [["咖啡"], ["球队"] * 50, ["球队", "咖啡", "！"]])
def test_the_fewest_unlabelled_texts_do_no_harm(kind, open_set, unlabelled):
    model = kind(open_set=open_set).fit(["球队比赛", "楼盘开盘"], ["体育", "房产"], unlabelled)
    assert model.decide(["球队比赛", "楼盘开盘"]).labels() == ["体育", "房产"]


@both
def test_each_kernel_compiles_once(kind, headlines):
    texts, labels = headlines(WATCHED)
    for open_set in (False, True):
        model = kind(open_set=open_set).fit(texts, labels, headlines(STREAM)[0][:70])
        model.classify(texts), model.classify(texts[:1]), model.classify([]), model.explain("球队")
    kernels = (*vars(table_kernels).values(), *vars(svm_kernels).values())
    compiled = [
        each for each in kernels if is_jitted(each) and not each.targetoptions.get("forceinline")
    ]
    for each in compiled:  # Sparse weights have a version of their own.
        is_sparse = ["Rows" in str(signature) for signature in each.signatures]
        assert len(is_sparse) == len(set(is_sparse)), each.__name__


@pytest.fixture(scope="module")
def news(corpora):
    training, test = load_set(corpora, "THUCNews")
    return training.take(np.random.default_rng(0).permutation(len(training.texts))[:8000]), test


def test_twenty_real_labels_a_class_gain_ten_points(news):
    training, test = news
    few, unlabelled = draw_few(training, 0)
    alone = Classifier().fit(*few).score(*test)
    assert Classifier().fit(*few, unlabelled).score(*test) > alone + 0.1


def test_a_recipe_is_neither_sport_nor_housing(news):
    few, unlabelled = draw_few(news[0], 0, ["sports", "realty"])
    model = Classifier(open_set=True).fit(*few, unlabelled)
    decisions = model.decide(["红烧肉做法", "火箭队加时赛险胜湖人", "通州新盘两居均价上涨"])
    assert decisions.labels() == [None, "sports", "realty"]
    assert not decisions.pushed[0]


def test_an_open_set_keeps_a_stream_that_is_all_on_topic(news):
    topics = ["sports", "realty"]
    training, test = (rows.take(np.flatnonzero(np.isin(rows.labels, topics))) for rows in news)
    few, unlabelled = draw_few(training, 0)
    assert Classifier(open_set=True).fit(*few, unlabelled).score(*test) > 0.7


@pytest.mark.parametrize("every", [10, 2, 1.05])
@pytest.mark.parametrize(
    ("kind", "open_set"), [(Classifier, False), (Classifier, True), (WeightSumClassifier, True)]
)
def test_a_source_s_wording_decides_nothing(headlines, kind, open_set, every):
    dress = "晚报 6 月 5 日消息，{}。详情见正文…阅读全文".format
    sizes = STREAM if open_set else dict.fromkeys(WATCHED, 200)
    stream = [dress(t) if n % every < 1 else t for n, t in enumerate(headlines(sizes, 1)[0])]
    model = kind(open_set=open_set).fit(*headlines(WATCHED), stream)
    texts, labels = headlines(sizes, 2)
    for each in (texts, list(map(dress, texts))):
        assert model.score(each, watched_only(labels)) > 0.95
