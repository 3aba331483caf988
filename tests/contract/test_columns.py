"""Labels, groups and ids pass one door, so each job takes and refuses the same columns."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from wenheng import Classifier, Index, KeywordExtractor, WenhengError
from wenheng.classify.evaluation import cross_validate

TEXTS = ["球队夺冠", "篮球球队", "楼盘开盘", "房价楼盘"]


@pytest.fixture(params=["labels", "groups", "ids"])
def kept(request, tmp_path):
    """Gives a job a value for each text, and returns those that it kept."""

    def ids(values):
        with Index(tmp_path / "index", create=True) as index:
            index.add(values, TEXTS)
            return sorted(index)

    return {
        "labels": lambda values: Classifier().fit(TEXTS, values).classes_.tolist(),
        "groups": lambda values: sorted(KeywordExtractor().by_group(TEXTS, values)),
        "ids": ids,
    }[request.param]


@pytest.mark.parametrize("column", [np.array, pd.Series, pa.array, iter])
def test_numbers_come_back_as_python_numbers(kept, column):
    assert repr(kept(column([4, 3, 2, 1]))) == "[1, 2, 3, 4]"


def test_large_numbers_are_not_rounded(kept):
    values = [-1, 2**63 + 1, 2**63 + 2, 2**63 + 3]
    assert kept(values) == values


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"a", "b", "c", "d"}, "no order"),
        (pd.DataFrame({"a": [1, 2, 3, 4]}), "not a whole DataFrame"),
        ("abcd", "expected a list"),
        ([[1], [2], [3], [4]], r"not (list )?\[1\]"),
    ],
)
def test_what_cannot_be_paired_with_texts_is_refused(kept, values, message):
    with pytest.raises(WenhengError, match=message):
        kept(values)


def test_ids_to_remove_need_no_order(tmp_path):
    with Index(tmp_path, create=True) as index:
        index.add(range(4), TEXTS)
        assert index.remove({0, 1}) == 2


def test_missing_fields_stay_missing_and_dates_become_text(tmp_path):
    noon = "2020-01-01T12:00:00.000000000"
    fields = {"a": pd.NA, "b": pd.NaT, "c": np.datetime64(noon), "d": pa.scalar(3)}
    with Index(tmp_path, create=True) as index:
        index.add([1], ["猫"], fields=[fields])
        assert index.get(1).fields == {"a": None, "b": None, "c": noon, "d": 3}


def test_more_folds_than_texts_hold_out_one_at_a_time():
    result = cross_validate(Classifier(), TEXTS, [1, 1, 2, 2], folds=np.int64(10**12))
    assert result.positions.tolist() == [0, 1, 2, 3]


def test_nothing_known_scores_nothing():
    model = Classifier().fit(TEXTS, [1, 1, 2, 2])
    assert model.decide(["", "！！！"]).score.tolist() == [0, 0]
    with pytest.raises(WenhengError, match="no labelled texts"):
        model.score([], [])
