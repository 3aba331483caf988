"""From held-out margins to each label's probabilities, and to its threshold."""

import numpy as np

from wenheng.classify.multi_label.model import sigmoid
from wenheng.core.arrays import Array

# The slope and the shift that margins usually need, and how firmly a fit is held to its prior.
_USUAL, _FIRMNESS = np.array([5.0, 0.0]), 2.0
# A label's F1 is taken as if so many more rows had been right, since a few rows say little.
_PRIOR_HITS = 2
_LEAST_THRESHOLD = 0.25


def log_odds_of(margins: Array, marks: Array) -> Array:
    """Each label's slope and shift (Platt's scaling). A rare label leans on those of all."""
    pooled = _logistic_fit(margins.ravel(), marks.ravel(), _USUAL)
    by_label = zip(margins.T, marks.T, strict=True)
    return np.column_stack([_logistic_fit(own, truth, pooled) for own, truth in by_label])


def thresholds_of(probabilities: Array, marks: Array) -> Array:
    """The threshold with the best F1 is half of that F1 (Lipton and others, 2014).

    Each label takes the mean of its own F1 and that of all labels together.
    """
    thresholds = np.full(marks.shape[1], 0.5)
    for _ in range(3):
        given = probabilities >= thresholds
        hits = 2 * ((given & marks).sum(axis=0) + _PRIOR_HITS)
        totals = given.sum(axis=0) + marks.sum(axis=0) + 2 * _PRIOR_HITS
        thresholds = np.maximum((hits / totals + hits.sum() / totals.sum()) / 4, _LEAST_THRESHOLD)
    return thresholds


def _logistic_fit(margins: Array, truth: Array, prior: Array) -> Array:
    from scipy.optimize import minimize

    def loss_and_slope(point: Array) -> tuple[float, Array]:
        log_odds, pull = point[0] * margins + point[1], _FIRMNESS * (point - prior)
        loss = (np.logaddexp(0, log_odds) - truth * log_odds).sum() + pull @ (point - prior) / 2
        errors = sigmoid(log_odds) - truth
        return loss, np.array([(errors * margins).sum(), errors.sum()]) + pull

    bounds = [(prior[0] / 10, None), (None, None)]
    found: Array = minimize(loss_and_slope, prior, jac=True, bounds=bounds).x
    return found
