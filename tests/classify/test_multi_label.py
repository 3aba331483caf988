"""Any number of labels for a text. The reviews are model-written."""

import pickle
import random

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.metrics import f1_score
from sklearn.preprocessing import MultiLabelBinarizer

from wenheng import Classifier, InputError, cross_validate, evaluate, load_classifier

PHRASES = {
    "价格": ["价格太贵", "很实惠", "性价比高", "不值这个钱"],
    "服务": ["服务员热情", "态度很差", "没人理我们", "店员耐心"],
    "环境": ["装修漂亮", "太吵了", "桌子很脏", "环境安静"],
    None: ["周末去的", "朋友推荐", "下雨天", "第二次来"],
}


def reviews(count, seed, noise=0.0):
    rng, texts, labels = random.Random(seed), [], []
    for _ in range(count):
        chosen = rng.sample(list(PHRASES), rng.randint(1, 3))
        texts.append("，".join(rng.choice(PHRASES[label]) for label in chosen))
        labels.append(sorted(label for label in chosen if label and rng.random() >= noise))
    return texts, labels


@pytest.fixture(scope="module")
def model():
    return Classifier(multi_label=True).fit(*reviews(200, 0))


def test_a_text_gets_all_of_its_labels_or_none(model):
    texts, labels = reviews(100, 1)
    assert model.predict([*texts, "", "zzz"]) == [*labels, [], []]
    assert [] in labels
    assert model.score(texts, labels) == 1
    assert model.predict([]) == []


def test_probabilities_are_calibrated_and_decide_by_each_labels_threshold():
    model = Classifier(multi_label=True).fit(*reviews(2000, 0, noise=0.3))
    texts, labels = reviews(1000, 1)
    chances, marks = model.predict_proba(texts), MultiLabelBinarizer().fit_transform(labels) > 0
    assert chances[marks].mean() == pytest.approx(0.7, abs=0.06)
    assert chances[~marks].mean() < 0.06
    given = MultiLabelBinarizer().fit_transform(model.predict(texts))
    assert (given == (chances >= model.thresholds_)).all()
    assert not any(model.classify(texts, min_confidence=0.99))


def test_each_of_a_texts_labels_is_explained_in_turn(model):
    text, labels = "桌子很脏，价格太贵", ["环境", "价格"]
    found = model.explain_many([text, text], labels=[labels, []])
    assert found == [[word for each in labels for word in model.explain(text, label=each)], []]
    assert found.to_table()["words"] == [[word._asdict() for word in found[0]], []]
    with pytest.raises(InputError, match="choose from"):
        model.explain(text, label=labels)


def test_classify_explain_and_top_terms(model):
    found = model.classify(["桌子很脏，价格太贵", "下雨天"])
    assert sorted(found.to_table()["labels"][0]) == ["价格", "环境"]
    assert found[0][0].confidence >= found[0][1].confidence > 0.5
    assert found[1] == []
    assert model.explain("桌子很脏，价格太贵", label="环境")[0].text in "桌子很脏"
    assert all(any(term in each for each in PHRASES["服务"]) for term in model.top_terms(3)["服务"])


def test_labels_as_users_hold_them(model):
    texts, labels = reviews(200, 0)
    for given in (
        [", ".join(row) or None for row in labels],
        pd.Series(map(np.array, labels)),
        list(map(set, labels)),
    ):
        other = Classifier(multi_label=True).fit(texts, given)
        assert np.allclose(other.predict_proba(texts), model.predict_proba(texts))


def test_one_label_and_numbers():
    texts, labels = reviews(80, 0)
    model = Classifier(multi_label=True).fit(texts, [[7] * ("价格" in row) for row in labels])
    assert model.predict(["价格太贵", "太吵了"]) == [[7], []]


def test_saves_pickles_and_clones(model, tmp_path):
    texts = reviews(20, 2)[0]
    model.save(tmp_path / "model")
    for other in (load_classifier(tmp_path / "model"), pickle.loads(pickle.dumps(model))):
        assert other.multi_label
        assert other.classify(texts) == model.classify(texts)
    assert clone(model).multi_label


def test_figures_are_scikit_learns(model):
    texts, labels = reviews(150, 3, noise=0.3)
    labels[0] = ["新的"]
    result, given = evaluate(model, texts, labels), model.predict(texts)
    marks = MultiLabelBinarizer().fit(labels).transform
    assert result.micro_f1 == pytest.approx(f1_score(marks(labels), marks(given), average="micro"))
    assert result.micro_f1 == pytest.approx(model.score(texts, labels))
    by_class = f1_score(marks(labels), marks(given), average=None)
    assert [row.f1 for row in result.by_class] == pytest.approx(by_class)
    assert result.accuracy == pytest.approx(
        np.mean([a == b for a, b in zip(given, labels, strict=True)])
    )
    assert result.to_table()["rows"][-1] == 150


def test_cross_validation():
    result = cross_validate(Classifier(multi_label=True), *reviews(150, 0))
    assert (result.text_count, result.micro_f1) == (150, pytest.approx(1, abs=0.02))


@pytest.mark.parametrize(
    ("model", "labels", "message"),
    [
        (Classifier(), [["a"], ["a", "b"], []], "multi_label=True"),
        (Classifier(multi_label=True), [[], [], []], "some texts must have it"),
        (Classifier(multi_label=True), [["a"]] * 3, "some must lack it"),
        (Classifier(multi_label=True), np.eye(3, dtype=int).tolist(), "marks columns"),
        (Classifier(True, multi_label=True), [["a"], ["b"], []], "leave out open_set"),
    ],
)
def test_mistakes_are_named(model, labels, message):
    with pytest.raises(InputError, match=message):
        model.fit(["价格", "服务", "环境"], labels)


def test_joined_labels_do_not_become_a_class_in_silence():
    with pytest.warns(UserWarning, match="价格,服务"):
        Classifier().fit(["价格", "服务", "都好"], ["价格", "服务", "价格,服务"])
