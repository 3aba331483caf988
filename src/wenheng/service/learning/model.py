"""The model in use: a classifier, its held-out scores, and the thresholds that follow from them."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from wenheng.classify import BaseClassifier
from wenheng.core.arrays import Array
from wenheng.service.learning.held_out import Cutoff, Scored, cutoff_for
from wenheng.service.learning.labels import Label
from wenheng.service.push.subscriptions import PublicTerms


class Verdicts(NamedTuple):
    """For each text: its label, "" for none; and its score, infinite where a person judged it."""

    labels: Array
    confidences: Array
    scores: Array

    def passing(self, least_scores: Mapping[str, float]) -> Array:
        """The positions that have one of these labels with at least its score."""
        passes = np.zeros(len(self.labels), bool)
        for label, least in least_scores.items():
            passes |= (self.labels == label) & (self.scores >= least)
        return np.flatnonzero(passes)


@dataclass(frozen=True)
class Model:
    """Never changes, so one assignment swaps it. Until it is `ready`, pushes are held."""

    classifier: BaseClassifier
    ready: bool
    held_out: Sequence[Scored]
    _cutoffs: dict[tuple[frozenset[str], float], Cutoff] = field(default_factory=dict, init=False)

    @cached_property
    def spot_checks(self) -> list[Scored]:
        return [row for row in self.held_out if row.weight and self.ready]

    @cached_property
    def class_means(self) -> dict[str, float]:
        classes, means = self.classifier.classes_, self.classifier.mean_scores_
        return dict(zip(classes.tolist(), means.tolist(), strict=True))

    def verdicts(self, texts: Sequence[str], judged: Mapping[str, Label]) -> Verdicts:
        """A judgement overrules the classifier."""
        decisions = self.classifier.decide(texts)
        labels = self._names[np.where(decisions.labelled, decisions.best, -1)]
        confidences, scores = np.array([decisions.confidence, decisions.score], float)
        if judged and not judged.keys().isdisjoint(texts):
            for row, text in enumerate(texts):
                if text in judged:
                    labels[row], confidences[row], scores[row] = judged[text] or "", 1, math.inf
        return Verdicts(labels, confidences, scores)

    def cutoff(self, terms: PublicTerms) -> Cutoff | None:
        """Where a subscription asks for a precision, what the spot checks say of it."""
        if isinstance(terms.threshold, str):
            return None
        key = (frozenset(terms.labels), terms.threshold)
        if key not in self._cutoffs:
            self._cutoffs[key] = cutoff_for(self.spot_checks, *key)
        return self._cutoffs[key]

    def least_scores(self, terms: PublicTerms) -> dict[str, float]:
        """A subscription's threshold for each label. The class mean stands in for a precision."""
        if terms.threshold == "all":
            return dict.fromkeys(terms.labels, -math.inf)
        if (cutoff := self.cutoff(terms)) and cutoff.score is not None:
            return dict.fromkeys(terms.labels, cutoff.score)
        return {label: self.class_means.get(label, math.inf) for label in terms.labels}

    @cached_property
    def _names(self) -> Array:
        return np.array([*self.class_means, ""], object)
