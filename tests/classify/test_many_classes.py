"""Past 128 classes the weights are sparse. The same fit with dense weights is the oracle."""

import pickle
import tracemalloc

import numpy as np
import pytest

from wenheng import Classifier, WeightSumClassifier, evaluate, load_classifier
from wenheng.classify import weights
from wenheng.core import model_file
from wenheng.core.errors import DamagedFileError
from wenheng.core.threads import thread_limit

KINDS = {
    "linear": Classifier,
    "weight-sum": WeightSumClassifier,
    "multi-label": lambda: Classifier(multi_label=True),
}


def rows(class_count, each, seed=0):
    """A text has three of its class's five characters, among five of any class."""
    own = np.random.default_rng(0).integers(3000, size=(class_count, 5))
    random, labels = np.random.default_rng(seed + 1), list(range(class_count)) * each
    codes = (np.r_[random.permutation(own[c])[:3], random.integers(3000, size=5)] for c in labels)
    return [" ".join(map(chr, 0x4E00 + row)) for row in codes], labels


@pytest.fixture(scope="module", params=KINDS)
def kind(request):
    return KINDS[request.param]


@pytest.fixture(scope="module")
def model(kind):
    return kind().fit(*rows(140, 6))


def test_as_accurate_as_dense_weights_in_a_far_smaller_file(kind, model, monkeypatch, tmp_path):
    monkeypatch.setattr(weights, "MOST_DENSE_CLASSES", 1000)
    oracle, test = kind().fit(*rows(140, 6)), rows(140, 3, seed=1)
    assert model.score(*test) >= oracle.score(*test) - 0.02 > 0.8
    model.save(tmp_path / "sparse")
    oracle.save(tmp_path / "dense")
    assert (tmp_path / "sparse").stat().st_size < (tmp_path / "dense").stat().st_size / 5


def test_every_way_of_asking_agrees(model, monkeypatch, tmp_path):
    texts = [*rows(140, 1, seed=1)[0], ""]
    expected, chances = model.classify(texts), model.predict_proba(texts)
    monkeypatch.setattr(weights, "MOST_SCORES", 3000)
    model.save(tmp_path / "model")
    for copy in (model, load_classifier(tmp_path / "model"), pickle.loads(pickle.dumps(model))):
        assert copy.classify(texts) == expected
        decisions = copy.decide(iter(texts))
        assert decisions.to_table() == expected.to_table()
        np.testing.assert_array_equal(decisions.probabilities, chances)
        assert decisions.scores.shape == (141, 140)


def test_explains_by_the_characters_of_the_class(model):
    own = set(map(chr, 0x4E00 + np.random.default_rng(0).integers(3000, size=(140, 5))[7]))
    assert model.top_terms(1)[7][0] in own
    assert model.explain(rows(140, 1, seed=1)[0][7], label=7)[0].text in own


def test_a_weight_outside_the_classes_is_damage(model, tmp_path):
    model.save(tmp_path / "model")
    settings, arrays = model_file.load(tmp_path / "model", "classifier")
    arrays["weight_columns"] = np.full_like(arrays["weight_columns"], 250)
    model_file.save(tmp_path / "model", "classifier", model_file.Stored(settings, arrays))
    with pytest.raises(DamagedFileError):
        load_classifier(tmp_path / "model")


@pytest.mark.parametrize("method", [Classifier, WeightSumClassifier])
def test_no_step_holds_a_score_for_every_row_and_class(method, monkeypatch):
    monkeypatch.setattr(weights, "MOST_SCORES", 50_000)
    texts, labels = rows(1500, 3)
    few = rows(140, 2)
    evaluate(method().fit(*few), *few).to_table()  # Imports and kernels are not counted.
    tracemalloc.start()
    with thread_limit(1):
        evaluate(method().fit(texts, labels), texts, labels).to_table()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < len(texts) * 1500 * 4
