import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import confusion_matrix, f1_score

from wenheng import Classifier, WeightSumClassifier
from wenheng.classify.evaluation import cross_validate, evaluate
from wenheng.classify.labels import NEVER_HELD_OUT, assign_folds
from wenheng.core.errors import InputError

SIZES = {"体育": 60, "房产": 30, "科技": 10}


def test_folds_are_stratified():
    codes = np.repeat([0, 1, 2], [50, 12, 5])
    folds = assign_folds(list(map(str, range(len(codes)))), codes, 5)
    for code in range(3):
        assert np.ptp(np.bincount(folds[codes == code], minlength=5)) <= 1


@given(st.lists(st.tuples(st.sampled_from("abcdefghijkl"), st.integers(-1, 3)), min_size=1))
def test_identical_texts_share_a_fold_and_no_fold_takes_a_whole_class(rows):
    texts, codes = [text for text, _ in rows], np.array([code for _, code in rows])
    folds = assign_folds(texts, codes, 3)
    assert len(set(zip(texts, folds, strict=True))) == len(set(texts))
    for fold in set(folds) - {NEVER_HELD_OUT}:
        assert set(codes[folds != fold]) == set(codes)


def test_nothing_is_fitted_on_the_test_fold(headlines):
    fitted_on = []

    class Watched(WeightSumClassifier):
        def fit(self, texts, labels, unlabeled=None):
            fitted_on.append({*texts, *unlabeled})
            return super().fit(texts, labels, unlabeled)

    texts, labels = headlines(SIZES)
    result = cross_validate(Watched(), texts * 2, labels * 2, texts)
    assert result.positions.tolist() == list(range(200))
    # The first fit is on all rows, and scores nothing.
    assert all(sum(text not in seen for seen in fitted_on[1:]) == 1 for text in texts)


def test_figures_match_their_definitions(headlines):
    model = WeightSumClassifier(terms=4).fit(*headlines(SIZES))
    texts, labels = headlines(SIZES | {"美食": 5}, seed=1)
    result, decisions = evaluate(model, texts, labels), model.decide(texts)
    truth, found = np.array(labels), np.array([label or "-" for label in decisions.labels()])
    assert 0.2 < result.accuracy == np.mean(truth == found) < 0.9
    assert result.mean.f1 == pytest.approx(
        f1_score(truth, found, labels=result.classes, average="macro")
    )
    expected = confusion_matrix(truth, found, labels=[*result.classes, "-"])
    assert result.confusion().tolist() == expected.tolist()
    sports, pushed = result.by_class[0], decisions.pushed & (found == "体育")
    assert sports.variance == pytest.approx(decisions.score[found == "体育"].var())
    assert sports.push_precision == np.mean(truth[pushed] == "体育")
    assert sports.push_recall == np.mean(pushed[truth == "体育"])
    assert len(result.coverage()) > 3
    for point in result.coverage():
        kept = model.decide(texts, min_confidence=point.confidence).labelled
        assert point[1:] == pytest.approx((kept.mean(), np.mean((truth == found)[kept])))


def test_a_wrong_label_is_the_first_suspect_and_a_lone_row_is_not_scored(headlines):
    texts, labels = headlines(SIZES)
    result = cross_validate(
        Classifier(), ["火锅做法", "球队比赛冠军教练", *texts], ["美食", "房产", *labels]
    )
    assert result.suspects()[0][:3] == (1, "房产", "体育")
    assert result.positions.tolist() == list(range(1, 102))


def test_folds_stop_once_enough_texts_are_scored(headlines):
    texts, labels = headlines({"体育": 20, "房产": 20})
    whole, some = (cross_validate(Classifier(), texts, labels, enough=n) for n in (None, 1))
    assert some.text_count == np.count_nonzero(assign_folds(texts, whole.truth, 5) == 0)
    assert some.given.tolist() == whole.given[some.positions].tolist()
    copied = cross_validate(Classifier(), texts + texts[:1] * 9, labels + labels[:1] * 9, enough=1)
    assert copied.text_count == len(texts) + 9


def test_too_few_texts_are_refused():
    with pytest.raises(InputError, match="two or more different texts"):
        cross_validate(Classifier(), ["球队", "楼盘"], ["体育", "房产"])
