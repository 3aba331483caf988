import numpy as np
import pytest
from scipy.special import expit

from tests.service import stream
from wenheng.service.learning.figures import Estimates, estimate
from wenheng.service.learning.held_out import Scored
from wenheng.service.learning.review import ReviewQueue, _chances

ALL = {"a": -np.inf}


def scored(count, offset, random):
    """Rows of a model whose odds are off by `offset`, and whose errors follow no logistic curve."""
    logits = np.where(random.random(count) < 0.12, 2, -5) + random.normal(0, 2, count)
    truths = random.random(count) < 0.95 * expit(logits + offset)
    return [
        Scored("", "a" if truth else None, "a" if p > 0.5 else None, p, 1, {"a": p})
        for truth, p in zip(truths, expit(logits).tolist(), strict=True)
    ]


@pytest.mark.parametrize(("checks", "widest"), [(10, 0.65), (400, 0.35)])
def test_ranges_hold_the_truth_and_narrow(checks, widest):
    random, held, widths = np.random.default_rng(0), [], []
    for offset in random.normal(0, 1, 30):
        rows = scored(5000, offset, random)
        right = sum(row.label == row.truth == "a" for row in rows)
        truths = (
            right / sum(r.label == "a" for r in rows),
            right / sum(r.truth == "a" for r in rows),
        )
        figures = estimate(scored(checks, offset, random), scored(1000, offset, random), ALL)
        held += [f.low <= truth <= f.high for f, truth in zip(figures, truths, strict=True)]
        widths += [f.high - f.low for f in figures]
    assert np.mean(held) >= 0.85
    assert np.mean(widths) < widest


def test_checks_overrule_a_confident_model():
    random = np.random.default_rng(0)
    sample = scored(1000, 0, random)
    wrong = [row._replace(truth=None) for row in sample if row.label][:30]
    assert estimate(wrong, sample, ALL).precision.high < 0.2
    assert estimate([], sample, ALL) == estimate(wrong, sample, {"b": 0}) == Estimates()


def test_a_rare_topic_is_checked_more_often_than_its_share():
    probabilities = np.repeat([[0.9, 0], [0, 0.9], [0, 0]], [50, 1000, 9000], axis=0)
    chances = _chances(probabilities)
    assert chances[:50].sum() / chances.sum() > 0.1 and chances.min() > 0


def test_figures_come_with_the_first_spot_check_and_show_a_fall(open_desk):
    desk = open_desk(stream.examples())
    desk.post("items", stream.mixed(1500))
    desk.post("retrain")
    desk.service.queue = ReviewQueue(desk.service.database, seed=0)
    first_checks = [entry["label"] for entry in desk.get("review?count=12") if entry["spot_check"]]
    assert sorted(first_checks) == sorted(2 * stream.TOPICS)

    def judge(count, truth):
        for entry in desk.get(f"review?count={count}"):
            desk.post("judgements", {"id": entry["id"], "label": truth(entry["id"])})
        desk.post("retrain?force=true")
        return desk.get("topics")["topics"][0]

    def honestly(item):
        return item[:2] if item[:2] in stream.TOPICS else None

    assert judge(2, honestly)["precision"]["value"] is None
    first = judge(1, honestly)
    assert 0.2 < first["precision"]["low"] < first["precision"]["high"]
    assert first["precision_movement"] is None
    later = judge(90, lambda item: honestly(item) if int(item[-1]) % 2 else None)
    assert later["precision_movement"] == {
        "direction": "falling",
        "earlier": first["precision"]["value"],
        "judgements": 3,
    }
    assert open_desk().get("topics")["topics"][0] == later
