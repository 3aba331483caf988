import random

import pytest

from tests.service import stream
from wenheng import Classifier
from wenheng.service.learning.fitting import may_replace
from wenheng.service.learning.held_out import (
    Scored,
    clearly_worse,
    cutoff_for,
    precision_and_recall,
)
from wenheng.service.learning.model import Model


def checks(count, seed):
    """Scores are uniform and a row is right as often as its score: precision over t is (1+t)/2."""
    chance = random.Random(seed)
    scores = [chance.random() for _ in range(count)]
    return [Scored("", "a" if chance.random() < s else None, "a", s, 1) for s in scores]


@pytest.mark.parametrize("wanted", [0.8, 0.9, 0.95])
def test_a_verified_threshold_lands_within_the_tolerance(wanted):
    cutoffs = [cutoff_for(checks(1600, seed), {"a"}, wanted) for seed in range(200)]
    misses = [abs((1 + cutoff.score) / 2 - wanted) for cutoff in cutoffs if cutoff.verified]
    assert len(misses) > 100
    assert sum(miss <= 0.05 for miss in misses) / len(misses) >= 0.9


def test_too_few_checks_and_an_unreachable_precision_are_unverified():
    assert cutoff_for(checks(29, 0), {"a"}, 0.5).score is None
    hopeless = [row._replace(truth=None) for row in checks(500, 0)]
    cutoff = cutoff_for(hopeless, {"a"}, 0.9)
    assert not cutoff.verified and cutoff.score > 0.9


def test_weights_undo_the_thinning_of_unlabelled_items():
    rows = [Scored("", "a", "a", 1, 1)] * 30 + [Scored("", None, "a", 1, 1)] * 10
    precision, recall = precision_and_recall([*rows, Scored("", "a", None, 0, 10)], {"a": 0.5})
    assert (precision.value, recall.value) == (0.75, 0.75)
    assert recall.margin > precision.margin > 0


def test_a_small_or_chance_loss_is_not_clearly_worse():
    same, lost, won = [(True, True)], [(True, False)], [(False, True)]
    assert clearly_worse(same * 80 + lost * 18 + won * 2, 0.05)
    for outcomes in (same * 10 + lost * 3, same * 5000 + lost * 40, []):
        assert not clearly_worse(outcomes, 0.05)


@pytest.mark.parametrize(
    ("lost", "to", "promoted"), [(15, None, True), (40, None, False), (15, "房产", False)]
)
def test_some_old_rows_may_be_lost_to_none_but_not_to_another_topic(lost, to, promoted):
    classifier = Classifier().fit(*zip(*stream.examples(), strict=True))
    old = [Scored(str(row), "体育", "体育", 1, 0) for row in range(60)]
    new = [row._replace(label=to) for row in old[:lost]] + old[lost:]
    new += [Scored(text, None, None, 0, 0) for text in stream.headlines("体育", 50)]
    assert may_replace(Model(classifier, True, old), Model(classifier, True, new)) == promoted
