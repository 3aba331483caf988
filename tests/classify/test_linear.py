"""The default model's parts against oracles, and the whole on real text."""

import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.sparse import random as sparse_random
from scipy.stats import entropy
from sklearn.naive_bayes import ComplementNB
from sklearn.preprocessing import normalize
from sklearn.svm import LinearSVC

from benchmarks.classify_setups import load_set
from wenheng import Classifier
from wenheng.classify import examples, svm
from wenheng.classify.calibration import calibrate, right_columns
from wenheng.classify.evaluation import evaluate
from wenheng.classify.examples import Targets
from wenheng.classify.linear import bayes, fit
from wenheng.classify.svm_kernels import INTERCEPT_VALUE
from wenheng.vectors.mixture import softmax
from wenheng.vectors.weighting import Rows

ROWS, WIDTH, CLASSES = 300, 80, 11
RANDOM = np.random.default_rng(0)
MATRIX = normalize(sparse_random(ROWS, WIDTH, 0.2, "csr", np.float32, RANDOM))
VECTORS = Rows(MATRIX.indptr.astype(np.int64), MATRIX.indices, MATRIX.data)
CODES = RANDOM.integers(CLASSES, size=ROWS, dtype=np.int32)
TARGETS = Targets(np.arange(ROWS), CODES, RANDOM.uniform(0.5, 2, ROWS).astype("f4"), CLASSES)


def test_sums_match_dense_products():
    expected = MATRIX.T @ (np.eye(CLASSES)[CODES] * TARGETS.trust[:, None])
    np.testing.assert_allclose(TARGETS.sums(VECTORS, WIDTH).toarray().T, expected, atol=1e-5)


def test_the_svm_converges_to_liblinears(monkeypatch):
    monkeypatch.setattr(svm, "MAX_PASSES", 60)
    targets = TARGETS._replace(trust=np.ones(ROWS, np.float32))
    oracle = LinearSVC(C=svm.COST, intercept_scaling=INTERCEPT_VALUE, tol=1e-7)
    oracle.fit(MATRIX, CODES)
    table = fit.solve_svm(targets, VECTORS, WIDTH, range(CLASSES))[:, :CLASSES]
    np.testing.assert_allclose(table[:-1], oracle.coef_.T, atol=1e-3)
    np.testing.assert_allclose(table[-1] * INTERCEPT_VALUE, oracle.intercept_, atol=1e-3)


def test_complement_bayes_matches_scikit_learn_up_to_a_constant_in_each_row():
    oracle = ComplementNB(alpha=0.1).fit(MATRIX, CODES, TARGETS.trust).feature_log_prob_.T
    weights, common = bayes.complement(TARGETS.sums(VECTORS, WIDTH), 0.1)
    ours = weights.toarray() + common
    np.testing.assert_allclose(ours - ours[:, :1], oracle - oracle[:, :1], atol=1e-4)


def test_divergences_match_scipy():
    counts, shares = RANDOM.poisson(0.4, (50, CLASSES)), TARGETS.shares()
    expected = [entropy(row + 2 * shares, shares) for row in counts]
    np.testing.assert_allclose(
        bayes.divergences(csr_array(counts.T), shares, 2.0), expected, atol=1e-9
    )


def test_calibration_recovers_a_known_blend_and_tail():
    random = np.random.default_rng(1)
    parts = random.normal(size=(2, 20_000, 5))
    logits = 4 * parts[0] + 0.5 * parts[1]
    chances = softmax(np.log1p(0.2 * (logits.max(axis=1, keepdims=True) - logits)) / -0.2)
    codes = (chances.cumsum(axis=1) < random.random((20_000, 1))).sum(axis=1)
    found = calibrate(parts, right_columns(codes, 5, 5), np.ones(20_000), np.ones(2), np.ones(2))
    assert [*found.blend, found.tail] == pytest.approx([4, 0.5, 0.2], rel=0.1)


def test_an_unseen_word_takes_the_weights_of_its_synonyms(headlines):
    data = headlines({"体育": 50, "科技": 50})
    assert Classifier().fit(*data).classify(["notebook"])[0].label is None
    model = Classifier(synonyms=[["电脑", "notebook"], ["咖啡", "coffee"]]).fit(*data)
    assert [each.label for each in model.classify(["notebooks", "coffee"])] == ["科技", None]


def test_a_table_past_the_limit_keeps_its_commonest_features(headlines, monkeypatch, tmp_path):
    sizes = {"体育": 100, "科技": 100}
    Classifier().fit(*headlines(sizes)).save(tmp_path / "whole")
    monkeypatch.setattr(examples, "MAX_TABLE_CELLS", 8 * 200)
    model = Classifier().fit(*headlines(sizes))
    model.save(tmp_path / "cut")
    assert (tmp_path / "cut").stat().st_size < (tmp_path / "whole").stat().st_size / 3
    assert model.score(*headlines(sizes, seed=1)) > 0.95


def test_repeated_rows_do_not_inflate_confidence():
    random = np.random.default_rng(0)
    texts = ["".join(map(chr, 0x4E00 + random.integers(300, size=8))) for _ in range(900)]
    labels = random.integers(2, size=600).tolist()
    model = Classifier().fit(texts[:600] * 3, labels * 3)
    assert model.decide(texts[600:]).confidence.mean() < 0.6


def test_accuracy_and_calibration_on_real_headlines(corpora):
    training, test = load_set(corpora, "THUCNews")
    result = evaluate(Classifier().fit(*training), *test)
    assert result.accuracy > 0.87
    assert result.calibration_error <= 0.03
