"""Precision and recall, each with a 90% range, from however few spot checks there are.

Counting hits would take hundreds of checks. Instead the checks fit a curve for each topic, from the
model's logit to the chance that an item truly has the topic, and the curve is summed over a sample
of the stream. The curve is logistic, with an offset and a slope on either side of zero. Its
posterior is worked out on a grid, and a range is that of draws from it and from the sample.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np
from scipy.special import expit, log_expit, logit

from wenheng.core.arrays import Array
from wenheng.service.learning.held_out import Scored

DRAWS = 1000
_QUANTILES = (0.5, 0.05, 0.95)
# Logits are rounded to these.
_LOGITS = np.linspace(-9, 9, 73)
# The priors, from replays of THUCNews headlines: a mean and a scale. They have heavy tails, since a
# topic may turn out to be nothing like what its examples suggest.
_OFFSET, _UPPER_SLOPE, _LOWER_SLOPE = (0.1, 1.2), (0.9, 0.5), (0.95, 0.3)
_DEGREES_OF_FREEDOM = 4
# Models label too much of a topic that is rarer than this, so its prior odds fall in proportion.
_COMMON_SHARE = 0.08
# How far a curve may be off however many checks fit it: they were scored by the folds' models.
_MISFIT = 0.35
# Weights are compared only among the checks between these logits, which were drawn about alike.
_STRATA = (-2.2, 0)
# An imagined half of an item that is labelled, so that a sample with none leaves the figures open.
_IMAGINED = 0.5 * (_LOGITS == 1)


@dataclass(frozen=True)
class Estimate:
    """A share, and the range that holds the truth nine times in ten. None before any spot check.

    `checks` counts the spot checks that were given the label, or for a recall, that deserve it.
    """

    value: float | None = None
    low: float | None = None
    high: float | None = None
    checks: int = 0


class Estimates(NamedTuple):
    precision: Estimate = Estimate()
    recall: Estimate = Estimate()


def estimate(
    checks: Sequence[Scored], sample: Sequence[Scored], least_scores: Mapping[str, float]
) -> Estimates:
    """Of the items that have one of these labels with at least its score.

    `sample` is drawn evenly from the stream, and scored by a model that saw none of it.
    """
    known = [topic for topic in least_scores if sample and topic in sample[0].probabilities]
    if not (checks and known):
        return Estimates()
    random = np.random.default_rng(0)
    labelled, right, wanted = np.zeros((3, DRAWS))
    for topic in known:
        bins = _bins(sample, topic)
        is_taken = np.array([_is_taken(row, {topic: least_scores[topic]}) for row in sample])
        share = (sum(row.label == topic for row in sample) + 1) / len(sample)
        curves = _curves(checks, topic, share, random)
        taken = random.gamma(_counts(bins, is_taken) + _IMAGINED, size=curves.shape)
        left = random.gamma(_counts(bins, ~is_taken), size=curves.shape)
        labelled += taken.sum(axis=1)
        right += (taken * curves).sum(axis=1)
        wanted += ((taken + left) * curves).sum(axis=1)
    return Estimates(
        _summary(right / labelled, sum(_is_taken(row, least_scores) for row in checks)),
        _summary(right / wanted, sum(row.truth in least_scores for row in checks)),
    )


def _is_taken(row: Scored, least_scores: Mapping[str, float]) -> bool:
    return row.label is not None and row.score >= least_scores.get(row.label, np.inf)


def _curves(
    checks: Sequence[Scored], topic: str, share: float, random: np.random.Generator
) -> Array:
    """Draws of the chance that an item has the topic, at each of `_LOGITS`."""
    bins, is_topic = _bins(checks, topic), np.array([row.truth == topic for row in checks])
    weights, strata = np.array([row.weight for row in checks]), np.digitize(_LOGITS[bins], _STRATA)
    # Scaled so that each stratum counts as its effective number of checks.
    weights = weights * np.bincount(strata, weights)[strata]
    weights /= np.bincount(strata, np.square([row.weight for row in checks]))[strata]
    settings, logits, if_topic, if_not = _grid()
    means, scales = np.transpose([_OFFSET, _UPPER_SLOPE, _LOWER_SLOPE])
    means[0] += min(0, np.log(share / _COMMON_SHARE))
    surprise = np.log1p(((settings - means) / scales) ** 2 / _DEGREES_OF_FREEDOM).sum(axis=1)
    belief = (
        if_topic @ _counts(bins, weights * is_topic)
        + if_not @ _counts(bins, weights * ~is_topic)
        - surprise * (_DEGREES_OF_FREEDOM + 1) / 2
    )
    odds = np.exp(belief - belief.max())
    drawn = random.choice(len(odds), DRAWS, p=odds / odds.sum())
    curves: Array = expit(logits[drawn] + random.normal(0, _MISFIT, (DRAWS, 1)))
    return curves


@cache
def _grid() -> tuple[Array, Array, Array, Array]:
    """Each curve's settings, its logits, and its log likelihoods for a check of either kind."""
    axes = np.linspace(-7, 7, 57), np.linspace(0, 2.2, 12), np.linspace(0, 2.2, 12)
    settings = np.stack(np.meshgrid(*axes), axis=-1).reshape(-1, 3)
    logits = settings @ [np.ones_like(_LOGITS), _LOGITS.clip(0), _LOGITS.clip(None, 0)]
    return settings, logits, log_expit(logits), log_expit(-logits)


def _bins(rows: Sequence[Scored], topic: str) -> Array:
    logits = logit(np.clip([row.probabilities.get(topic, 0.0) for row in rows], 0, 1))
    bins: Array = np.digitize(logits, (_LOGITS[1:] + _LOGITS[:-1]) / 2)
    return bins


def _counts(bins: Array, weights: Array) -> Array:
    return np.bincount(bins, weights, len(_LOGITS))


def _summary(draws: Array, checks: int) -> Estimate:
    value, low, high = np.quantile(draws, _QUANTILES).tolist()
    return Estimate(round(value, 3), round(low, 3), round(high, 3), checks)
