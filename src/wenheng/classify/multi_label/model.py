"""`LabelSetModel`: a fitted model whose labels do not compete."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, cast

import numpy as np

from wenheng.classify.model import FittedModel
from wenheng.classify.results import LabelSetDecisions, Matrices, PredictionLists
from wenheng.classify.table import Judged
from wenheng.core.arrays import Array, offsets_of
from wenheng.text.batch import Texts
from wenheng.vectors.weighting import Rows


@dataclass(frozen=True)
class LabelSetModel(FittedModel):
    """A score is the log odds of its label. A last column of zeros stands for its absence.

    A label is given where its probability reaches its threshold.
    """

    THRESHOLDS_ENTRY = "thresholds"

    def judge(self, scores: Array, known: Array) -> Judged:
        probabilities = sigmoid(scores[:, :-1]) * known[:, None]
        best = scores[:, :-1].argmax(axis=1)
        return Judged(scores, probabilities, best, probabilities.max(axis=1), known)

    def classify(self, texts: Texts, least: float) -> PredictionLists:
        return cast(LabelSetDecisions, self.decide(texts, least)).predictions()

    def predict(self, texts: Texts) -> list[Any]:
        return self.decide(texts, 0.0).labels()

    def _by_text(self, judged: Judged, least: float) -> tuple[Array, ...]:
        given = judged.probabilities >= np.maximum(self.thresholds, least)
        entries = given.sum(axis=1), given.nonzero()[1], judged.probabilities[given]
        return judged.best, judged.confidence, *entries

    def _decisions(self, matrices: Callable[[], Matrices], *by_text: Array) -> LabelSetDecisions:
        best, confidence, counts, codes, chances = by_text
        labelled, given = counts > 0, Rows(offsets_of(counts), codes, chances)
        return LabelSetDecisions(
            self.classes, matrices, best, labelled, confidence, confidence, labelled, given
        )


def sigmoid(log_odds: Array) -> Array:
    probabilities: Array = (1 + np.tanh(log_odds / 2)) / 2
    return probabilities
