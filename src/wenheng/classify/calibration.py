"""Fitting a few numbers on held-out rows, so that scores become honest probabilities."""

from typing import NamedTuple

import numpy as np

from wenheng.classify.labels import NONE
from wenheng.core.arrays import Array

USUAL_TAIL = 0.1
TAIL_FIRMNESS = 200.0
# Its exponential is still a normal float32.
_LEAST_LOGIT = -60


def right_columns(codes: Array, class_count: int, column_count: int) -> Array:
    """Which columns are right for each row: its class, or for NONE, any after the classes."""
    columns = np.arange(column_count)
    return np.where(codes[:, None] == NONE, columns >= class_count, columns == codes[:, None])


class Calibration(NamedTuple):
    """How parts are blended into logits, and how logits become probabilities.

    A column that is `gap` behind the best has a probability in proportion to
    (1 + tail gap) ** (-1 / tail). As `tail` nears 0 that is the softmax, which is too sure of clear
    cases and too shy of close ones.
    """

    blend: Array
    tail: float


def calibrate(
    parts: Array, right: Array, importance: Array, usual: Array, firmness: Array
) -> Calibration:
    """The blend, with no weight negative, and the tail that make the truth likeliest.

    `parts` goes by part, row and column. A Gaussian prior of precision `firmness` holds the blend
    near the `usual` one, which decides where rows are few or all of them come out right.
    """
    from scipy.optimize import minimize

    # Columns first: NumPy reduces over a short last axis slowly.
    parts = np.ascontiguousarray(parts.transpose(0, 2, 1), np.float32)
    is_right, rows = np.ascontiguousarray(right.T), np.arange(len(right))
    usual, firmness = np.r_[usual, USUAL_TAIL], np.r_[firmness, TAIL_FIRMNESS]
    # The optimiser takes far fewer steps where all of its variables are on one scale.
    units = 1 / np.sqrt(np.r_[parts.var(axis=1).sum(axis=1) / 4, len(rows)] + firmness)

    def loss_and_slope(point: Array) -> tuple[float, Array]:
        settings = point * units
        blend, tail = settings[:-1].astype(np.float32), float(settings[-1])
        logits = np.einsum("p,pcr->cr", blend, parts)
        best = logits.argmax(axis=0)
        stretched = 1 + tail * (logits[best, rows] - logits)
        softened = np.log(stretched) / -tail
        powers = np.exp(np.maximum(softened, _LEAST_LOGIT))
        right_powers = powers * is_right
        total, right_total = powers.sum(axis=0), right_powers.sum(axis=0)
        errors = (powers / total - right_powers / right_total) * importance.astype(np.float32)
        by_logit = errors / stretched
        by_logit[best, rows] -= by_logit.sum(axis=0)
        by_blend = np.einsum("pcr,cr->pr", parts, by_logit).sum(axis=1)
        by_tail = (errors * ((1 / stretched - 1) / tail - softened)).sum() / tail
        pull = firmness * (settings - usual)
        loss = (importance * np.log(total / right_total)).sum() + (
            pull * (settings - usual)
        ).sum() / 2
        return loss, (np.r_[by_blend, by_tail] + pull) * units

    start = usual / units
    bounds = [(each / 50, None) for each in start]
    found = minimize(loss_and_slope, start, jac=True, bounds=bounds, options={"ftol": 1e-5})
    return Calibration((found.x * units)[:-1], float(found.x[-1] * units[-1]))
