"""A model: a classifier, its held-out scores, and the thresholds and figures that follow."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from wenheng.classify import BaseClassifier, Decisions
from wenheng.classify.results import DecidingWord
from wenheng.core.arrays import Array
from wenheng.service.learning.figures import Estimates, estimate
from wenheng.service.learning.held_out import Cutoff, Scored, cutoff_for
from wenheng.service.learning.labels import Label
from wenheng.service.learning.lesson import Lesson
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
    """Never changes, so one assignment swaps it. Until it is `ready`, pushes are held.

    Args:
        classifier: None until some topic has an example. Such a model labels nothing.
        fitted: The rows that it was fitted on, by text, as they scored while held out.
        names: The topic that a class stands for now, where that is no longer its own name.
        held_out, sample: The labelled rows and the stream's sample that it was last tested on.
    """

    classifier: BaseClassifier | None = None
    ready: bool = False
    fitted: Mapping[str, Scored] = field(default_factory=dict)
    names: Mapping[str, Label] = field(default_factory=dict)
    held_out: Sequence[Scored] = ()
    sample: Sequence[Scored] = ()
    _cutoffs: dict[tuple[frozenset[str], float], Cutoff] = field(default_factory=dict, init=False)
    _figures: dict[frozenset[tuple[str, float]], Estimates] = field(
        default_factory=dict, init=False
    )

    @cached_property
    def topics(self) -> list[str]:
        """Those that it can give, in the order of `probabilities`."""
        return list(filter(None, dict.fromkeys(self._labels)))

    @cached_property
    def spot_checks(self) -> list[Scored]:
        return [row for row in self.held_out if row.weight]

    def verdicts(self, texts: Sequence[str], judged: Mapping[str, Label]) -> Verdicts:
        """A judgement overrules the classifier."""
        labels, (confidences, scores) = np.full(len(texts), "", object), np.zeros((2, len(texts)))
        if self.classifier:
            decisions = self.classifier.decide(texts)
            labels = self._labels[np.where(decisions.labelled, decisions.best, -1)]
            confidences[:], scores[:] = decisions.confidence, decisions.score
        if judged and not judged.keys().isdisjoint(texts):
            for row, text in enumerate(texts):
                if text in judged:
                    labels[row], confidences[row], scores[row] = judged[text] or "", 1, math.inf
        return Verdicts(labels, confidences, scores)

    def probabilities(self, texts: Sequence[str]) -> Array:
        """By text and topic. What a row lacks of 1 is for none of them."""
        if not self.classifier:
            return np.zeros((len(texts), 0))
        by_topic: Array = _known(self.classifier.decide(texts)) @ np.equal.outer(
            self._labels[:-1], np.array(self.topics, object)
        )
        return by_topic

    def explain(self, text: str) -> list[DecidingWord]:
        return self.classifier.explain(text) if self.classifier else []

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
        means = self.classifier.mean_scores_.tolist() if self.classifier else []
        by_topic = dict(zip(self._labels[:-1], means, strict=True))
        return {label: by_topic.get(label, math.inf) for label in terms.labels}

    def figures(self, least_scores: Mapping[str, float]) -> Estimates:
        """The precision and recall of the items that have one of these labels with its score."""
        key = frozenset(least_scores.items())
        if key not in self._figures:
            self._figures[key] = estimate(self.spot_checks, self.sample, least_scores)
        return self._figures[key]

    def topic_figures(self, topic: str) -> Estimates:
        return self.figures({topic: -math.inf})

    def tested(self, lesson: Lesson) -> Self:
        """This model, scored on today's labels and stream. It sees no row that it was fitted on."""
        if not self.classifier:
            return self
        truths = dict(lesson.rows)
        fresh = [text for text in {*truths, *lesson.sample} if text not in self.fitted]
        answers = {**scored(fresh, self.classifier.decide(fresh)), **self.fitted}
        held_out = [
            _renamed(answers[text], self.names)._replace(
                truth=truth, weight=lesson.weights.get(text, 0)
            )
            for text, truth in truths.items()
        ]
        sample = [_renamed(answers[text], self.names) for text in lesson.sample]
        return replace(self, held_out=held_out, sample=sample)

    def renamed(self, old: str, new: Label) -> Self:
        """With one topic renamed, merged into another, or with None, made none of the topics."""
        return replace(
            self,
            names=composed(self.names, old, new),
            held_out=[_renamed(row, {old: new}) for row in self.held_out],
            sample=[_renamed(row, {old: new}) for row in self.sample],
        )

    @cached_property
    def _labels(self) -> Array:
        """Each class's topic, and last "" for none."""
        classes = self.classifier.classes_.tolist() if self.classifier else []
        return np.array([*(self.names.get(name, name) or "" for name in classes), ""], object)


def scored(texts: Sequence[str], decisions: Decisions) -> dict[str, Scored]:
    """Under the classifier's own names, and with no truth yet."""
    classes, probabilities = decisions.classes.tolist(), _known(decisions).round(5).tolist()
    rows = zip(texts, decisions.labels(), decisions.score.tolist(), probabilities, strict=True)
    return {
        text: Scored(text, None, label, score, 0, dict(zip(classes, chances, strict=True)))
        for text, label, score, chances in rows
    }


def composed(names: Mapping[str, Label], old: str, new: Label) -> dict[str, Label]:
    """`names`, followed by one more renaming."""
    return {old: new} | {name: new if now == old else now for name, now in names.items()}


def _renamed(row: Scored, names: Mapping[str, Label]) -> Scored:
    if not names:
        return row
    probabilities: dict[str, float] = {}
    for name, chance in row.probabilities.items():
        if topic := names.get(name, name):
            probabilities[topic] = probabilities.get(topic, 0) + chance
    truth, label = (name and names.get(name, name) for name in (row.truth, row.label))
    return row._replace(truth=truth, label=label, probabilities=probabilities)


def _known(decisions: Decisions) -> Array:
    """A text with no known term has only the sizes of the classes to go by, and gets none."""
    probabilities: Array = decisions.probabilities * (decisions.confidence > 0)[:, None]
    return probabilities
