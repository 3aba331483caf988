"""Fitting a few numbers on held-out rows, so that scores become honest probabilities."""

import numpy as np

from wenheng.arrays import Array
from wenheng.classify.labels import NONE


def softmax(logits: Array) -> Array:
    powers = np.exp(logits - logits.max(axis=1, keepdims=True))
    probabilities: Array = powers / powers.sum(axis=1, keepdims=True)
    return probabilities


def right_columns(codes: Array, class_count: int, column_count: int) -> Array:
    """Which columns are right for each row: its class, or for NONE, any after the classes."""
    columns = np.arange(column_count)
    return np.where(codes[:, None] == NONE, columns >= class_count, columns == codes[:, None])


def fit_blend(
    parts: Array, right: Array, importance: Array, usual: Array, firmness: Array
) -> Array:
    """The weights of the parts, none negative, whose summed logits make the truth likeliest.

    `parts` goes by part, row and column. A Gaussian prior of precision `firmness` holds the weights
    near the `usual` ones, which decides where rows are few or all of them come out right.
    """
    from scipy.optimize import minimize

    # Columns first: NumPy reduces over a short last axis slowly.
    parts = np.ascontiguousarray(parts.transpose(0, 2, 1), np.float64)
    is_right = np.ascontiguousarray(right.T)

    def loss_and_slope(blend: Array) -> tuple[float, Array]:
        logits = np.einsum("p,pcr->cr", blend, parts)
        powers = np.exp(np.maximum(logits - logits.max(axis=0), -200))
        right_powers = powers * is_right
        total, right_total = powers.sum(axis=0), right_powers.sum(axis=0)
        errors = powers * (importance / total) - right_powers * (importance / right_total)
        pull = firmness * (blend - usual)
        loss = (importance * np.log(total / right_total)).sum() + (pull * (blend - usual)).sum() / 2
        return loss, np.einsum("pcr,cr->p", parts, errors) + pull

    bounds = [(weight / 100, None) for weight in usual]
    found = minimize(loss_and_slope, usual, jac=True, bounds=bounds, options={"ftol": 1e-5})
    blend: Array = found.x
    return blend
