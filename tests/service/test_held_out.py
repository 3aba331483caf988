import random

import pytest

from wenheng.service.learning.held_out import Scored, cutoff_for


def checks(count, seed):
    """Scores are uniform and a row is right as often as its score: precision over t is (1+t)/2."""
    chance = random.Random(seed)
    scores = [chance.random() for _ in range(count)]
    return [Scored("", "a" if chance.random() < s else None, "a", s, 1, {}) for s in scores]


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
