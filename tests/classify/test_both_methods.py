"""What both classifiers promise."""

import json
import pickle
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.base import clone, is_classifier
from sklearn.model_selection import cross_val_score

from wenheng import Analyzer, Classifier, NotFittedError, Vectorizer, WeightSumClassifier
from wenheng.classify import load_classifier
from wenheng.core import model_file
from wenheng.core.errors import (
    DamagedFileError,
    InputError,
    NewerFormatError,
    StoredFileError,
)
from wenheng.core.threads import thread_limit

THREE = {"体育": 60, "房产": 60, "科技": 60}
FIXTURES = Path(__file__).parents[1] / "fixtures" / "format-1"


@pytest.fixture(scope="module", params=[Classifier, WeightSumClassifier])
def kind(request):
    return request.param


@pytest.fixture(scope="module")
def model(kind, headlines):
    return kind().fit(*headlines(THREE))


def test_labels_new_text(model, headlines):
    assert model.classes_.tolist() == sorted(THREE)
    assert model.score(*headlines(THREE, seed=1)) > 0.95


def test_every_way_of_asking_agrees(model, headlines):
    texts = headlines(THREE, seed=1)[0]
    probabilities, decisions = model.predict_proba(texts), model.decide(texts)
    labels, confidences = map(list, zip(*model.classify(texts), strict=True))
    assert labels == model.predict(texts).tolist() == decisions.labels()
    assert labels == model.classes_[probabilities.argmax(axis=1)].tolist()
    assert confidences == probabilities.max(axis=1).tolist() == decisions.confidence.tolist()
    np.testing.assert_allclose(probabilities.sum(axis=1), 1)
    assert [model.classify([text])[0] for text in texts] == model.classify(iter(texts))
    for row, ranked in zip(probabilities, model.top_labels(texts, 2), strict=True):
        assert [each.confidence for each in ranked] == sorted(row, reverse=True)[:2]


@pytest.mark.parametrize("text", ["", "！！！", None, float("nan"), " \n", "xyzzy", "鑫"])
def test_no_known_term_means_no_label_and_no_push(kind, headlines, text):
    texts, labels = headlines(THREE)
    model = kind().fit([f"{each}！！！xy z" for each in texts], labels)
    assert model.classify([text]) == [(None, 0)]
    assert model.decide([text]).pushed.tolist() == [False]
    assert model.top_labels([text]) == [[]]
    assert model.predict([text])[0] in THREE


def test_no_texts_give_empty_results(model):
    assert model.classify([]) == model.decide([]).labels() == model.predict([]).tolist() == []
    assert model.predict_proba([]).shape == (0, 3)


def test_spaces_around_a_text_and_its_script_change_nothing(model):
    assert model.classify([" 球隊比賽\r\n"]) == model.classify(["球队比赛"])


def test_minimum_confidence(model):
    texts = ["球队比赛冠军教练", "球队楼盘手机"]
    sure, unsure = model.classify(texts)
    between = (sure.confidence + unsure.confidence) / 2
    assert model.classify(texts, min_confidence=between) == [sure, (None, unsure.confidence)]
    assert model.decide(texts, min_confidence=between).labels() == ["体育", None]
    with pytest.raises(InputError, match="from 0 to 1"):
        model.classify(texts, min_confidence=80)


def test_pushes_what_scores_above_the_mean_of_new_texts(model, headlines):
    decisions = model.decide(headlines(dict.fromkeys(THREE, 300), seed=2)[0])
    means = [decisions.score[decisions.best == number].mean() for number in range(3)]
    np.testing.assert_allclose(model.mean_scores_, means, rtol=0.1)
    assert (decisions.pushed == (decisions.score > model.mean_scores_[decisions.best])).all()
    assert 0.3 < decisions.pushed.mean() < 0.99


def test_held_out_decisions_come_from_fits_without_those_rows(kind):
    texts = [
        *(f"球队 a{row}" for row in range(9)),
        *(f"楼盘 b{row}" for row in range(9)),
        "",
        "咖啡",
    ]
    model = kind()
    rows, decisions = model.fit_held_out(texts, [0] * 9 + [1] * 10 + [0])
    found = dict(zip(rows.tolist(), decisions.labels(), strict=True))
    assert [found[row] for row in range(19)] == [0] * 9 + [1] * 9 + [None]
    assert decisions.score[rows == 19] < model.decide(["咖啡"]).score
    scores = decisions.probabilities if kind is Classifier else decisions.scores
    assert model.mean_scores_[0] == pytest.approx(scores[(rows < 9) | (rows == 19), 0].mean())


def test_a_small_class_is_found(kind, headlines):
    texts, labels = headlines({"体育": 200})
    housing = ["城东楼盘价格上涨", "郊区楼盘销售冷清", "学区楼盘受到追捧"]
    model = kind().fit(texts + housing, labels + ["房产"] * 3)
    assert model.classify(["楼盘开盘"])[0].label == "房产"


def test_a_class_with_one_example(kind, headlines):
    texts, labels = headlines(THREE)
    model = kind().fit([*texts, "火锅调料食谱"], [*labels, "美食"])
    assert model.predict(["火锅调料", "球队夺冠"]).tolist() == ["美食", "体育"]


@pytest.mark.parametrize("texts", [["很好吃", "不好吃"], ["it is good", "it is not good"]])
def test_negation_is_never_dropped(kind, texts):
    assert kind().fit(texts, ["好", "差"]).predict(texts).tolist() == ["好", "差"]


def test_five_hundred_integer_classes(kind):
    texts = [f"item{label} code{label} extra{row}" for label in range(500) for row in range(3)]
    model = kind().fit(texts, np.repeat(np.arange(500), 3))
    labels = [each.label for each in model.classify([f"code{label}" for label in range(500)])]
    assert labels == list(range(500))
    assert {type(label) for label in labels} == {int}


@pytest.mark.parametrize("column", [np.array, pd.Series, pl.Series, pa.array, iter, tuple])
def test_any_column_will_do(kind, model, headlines, column):
    texts, labels = headlines(THREE)
    fitted = kind().fit(column(texts), column(labels))
    assert fitted.classify(column(texts)) == model.classify(texts)


@pytest.mark.parametrize(
    ("texts", "labels", "message"),
    [
        (["球队", "比赛"], ["体育", "体育"], "needs two classes"),
        (["球队", "楼盘"], ["体育"], "2 texts and 1 labels"),
        ([], [], "no labelled texts"),
        ("球队", "体育", r"pass \[text\]"),
        (["球队", "楼盘"], "体育", "one for each text"),
        (["球队", "楼盘"], ["体育", 1], "mix strings and numbers"),
        (["球队", "楼盘"], [["体育"], ["房产"]], "one string or number"),
        (["球队", "楼盘", "手机"], ["体育", "房产", None], "missing, first in row 2"),
        (["", "！！"], ["体育", "房产"], "no terms"),
    ],
)
def test_bad_training_data_is_refused(kind, texts, labels, message):
    with pytest.raises(InputError, match=message):
        kind().fit(texts, labels)


def test_an_unfitted_model_says_so(kind):
    with pytest.raises(NotFittedError):
        kind().classify(["球队"])


def test_many_texts_are_explained_as_each_is_alone(model):
    texts = ["楼盘开盘，球队", "", "  球队 wins, 球队 WINS", "！", "楼盘开盘，球队"]
    labels = ["体育", "体育", None, None, None]
    alone = [model.explain(text, label=label) for text, label in zip(texts, labels, strict=True)]
    assert model.explain_many(iter(texts * 2000), labels=labels * 2000) == alone * 2000
    assert alone[0] != alone[4] and model.explain_many(texts[2:]) == alone[2:]
    assert model.explain_many([]) == []
    with pytest.raises(InputError, match="label is '天气'; choose from"):
        model.explain_many(["球队"], labels=["天气"])


def test_explains_with_offsets_into_the_text_as_typed(model):
    text = "  👍🏽今日：樓盤開盤"
    words = model.explain(text, top=2)
    assert {word.text for word in words} == {"樓盤", "開盤"}
    assert all(text[word.start : word.end] == word.text for word in words)
    assert words[0].weight >= words[1].weight > 0
    assert model.explain("楼盘开盘，球队", label="体育")[0].text == "球队"
    assert model.explain("") == model.explain("！！") == []
    assert "球" in "".join(model.top_terms()["体育"])


@given(st.text(st.sampled_from("球队楼盘 a1，\0\ud800𠮷👍") | st.characters(), max_size=30))
def test_any_text_gets_a_sound_answer(model, text):
    assert 0 <= model.classify([text])[0].confidence <= 1
    assert all(text[word.start : word.end] == word.text for word in model.explain(text))


def test_threads_change_nothing(kind, headlines):
    texts, labels = headlines(THREE)
    many = headlines({"体育": 5000, "科技": 4000}, seed=3)[0]
    with thread_limit(1):
        expected = kind().fit(texts, labels, many[:300]).predict_proba(many)
    model = kind().fit(texts, labels, many[:300])
    with ThreadPoolExecutor(8) as pool:
        for found in pool.map(model.predict_proba, [many] * 8):
            np.testing.assert_array_equal(found, expected)


def test_works_in_scikit_learn(model, headlines):
    assert is_classifier(model)
    assert cross_val_score(clone(model), *headlines(THREE), cv=2).min() > 0.9


def test_a_model_stands_alone(kind, headlines, tmp_path):
    words, synonyms, path = tmp_path / "words.txt", tmp_path / "synonyms.txt", tmp_path / "model"
    words.write_text("星澜云盘 50 nz", encoding="utf-8")
    synonyms.write_text("电脑,计算机", encoding="utf-8")
    texts, labels = headlines(THREE)
    model = kind(analyzer=Analyzer(dictionaries=words), synonyms=synonyms)
    model.fit([*texts, "星澜云盘上线"], [*labels, "科技"]).save(path)
    words.unlink()
    synonyms.unlink()
    asked = ["星澜云盘", "计算机", *texts]
    for copy in (kind.load(path), load_classifier(path), pickle.loads(pickle.dumps(model))):
        assert type(copy) is kind
        assert copy.classify(asked) == model.classify(asked)
        assert copy.mean_scores_.tolist() == model.mean_scores_.tolist()
        assert copy.explain("星澜云盘")[0].text == "星澜云盘"
    assert kind.load(path).fit(texts, labels).classify(["计算机"])[0].label == "科技"


def test_a_bad_file_is_refused_with_the_reason(kind, model, tmp_path, monkeypatch):
    path = tmp_path / "model"
    model.save(path)
    with pytest.raises(StoredFileError, match="another kind of classifier"):
        ({Classifier, WeightSumClassifier} - {kind}).pop().load(path)
    settings, arrays = model_file.load(path, "classifier")
    path.write_bytes(path.read_bytes()[:-9])
    with pytest.raises(DamagedFileError, match="truncated"):
        kind.load(path)
    short = arrays | {"weights": arrays["weights"][:-1]}
    model_file.save(path, "classifier", model_file.Stored(settings, short))
    with pytest.raises(DamagedFileError):
        kind.load(path)
    Vectorizer().fit(["球队"]).save(path)
    with pytest.raises(StoredFileError, match="another kind of file: vectorizer"):
        kind.load(path)
    with monkeypatch.context() as later:
        later.setattr(model_file, "FORMAT_VERSION", model_file.FORMAT_VERSION + 1)
        model.save(path)
    with pytest.raises(NewerFormatError):
        kind.load(path)


@pytest.mark.filterwarnings("ignore::wenheng.core.errors.AnalysisVersionWarning")
def test_opens_format_1(kind):
    recorded = json.loads((FIXTURES / "classifier-scores.json").read_text(encoding="utf-8"))
    model = kind.load(FIXTURES / f"classifier-{kind.METHOD}.model")
    found = model.predict_proba(recorded["texts"])
    np.testing.assert_allclose(found, recorded[kind.METHOD], atol=1e-5)
