"""`LabelSetTable`: a model whose labels do not compete."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from wenheng.classify.table import Judged, WeightTable
from wenheng.core.arrays import Array


@dataclass(frozen=True)
class LabelSetTable(WeightTable):
    """A score is the log odds of its label. A last column of zeros stands for its absence."""

    def judge(self, scores: Array, known: Array, class_count: int) -> Judged:
        probabilities = sigmoid(scores[:, :class_count]) * known[:, None]
        best = scores[:, :class_count].argmax(axis=1)
        return Judged(scores, probabilities, best, probabilities.max(axis=1), known)


def sigmoid(log_odds: Array) -> Array:
    probabilities: Array = (1 + np.tanh(log_odds / 2)) / 2
    return probabilities
