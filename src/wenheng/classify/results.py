"""What a classifier answers."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from wenheng.core.arrays import Array, rows_of
from wenheng.core.tables import RecordList, Table, as_dicts
from wenheng.vectors.weighting import Rows

# Of the figures in a table.
DECIMALS = 4


class Prediction(NamedTuple):
    """A label, and the probability that it is right.

    Where the label is None, it is that of the nearest class; or 0, for a text with no known term.
    """

    label: Any
    confidence: float


class DecidingWord(NamedTuple):
    """A word as typed, `text[start:end]`, and how far it moved the score towards the label."""

    text: str
    start: int
    end: int
    weight: float


class Predictions(list[Prediction]):
    """A prediction for each text."""

    def to_table(self) -> Table:
        """A row for each text, with its `label` and `confidence`."""
        confidence = np.round([each.confidence for each in self], DECIMALS).tolist()
        return {"label": [each.label for each in self], "confidence": confidence}


class TopLabels(list[list[Prediction]]):
    """Each text's likeliest labels, best first."""

    def to_table(self) -> Table:
        """A row for each text, whose `top` holds dicts of `label` and `confidence`."""
        return {
            "top": [
                [{"label": label, "confidence": round(p, DECIMALS)} for label, p in row]
                for row in self
            ]
        }


class DecidingWords(RecordList[DecidingWord]):
    FIELDS = DecidingWord._fields


class Explanations(list[DecidingWords]):
    """Each text's deciding words."""

    def to_table(self) -> Table:
        """A row for each text, whose `words` holds dicts of `text`, `start`, `end` and `weight`."""
        return {"words": list(map(as_dicts, self))}


class TopTerms(dict[Any, list[str]]):
    """The words that speak for each label."""

    def to_table(self) -> Table:
        return {"label": list(self), "terms": list(self.values())}


class Matrices(NamedTuple):
    scores: Array
    probabilities: Array


@dataclass(frozen=True)
class Decisions:
    """Arrays with a row for each text. The matrices have a column for each of `classes`."""

    classes: Array
    _make_matrices: Callable[[], Matrices] = field(repr=False)
    best: Array
    """The position in `classes` of the best class."""
    labelled: Array
    """False where the text has no known term, belongs to no class, or is too uncertain."""
    confidence: Array
    """The best class's probability, or 0 for a text with no known term."""
    score: Array
    """What a push threshold applies to: the confidence, or the weight-sum method's sum."""
    pushed: Array
    """Whether the text is labelled and scores above the mean of its class."""

    @property
    def scores(self) -> Array:
        return self._matrices.scores

    @property
    def probabilities(self) -> Array:
        """In an open set, what a row lacks of 1 is the probability of "none of these"."""
        return self._matrices.probabilities

    @cached_property
    def _matrices(self) -> Matrices:
        return self._make_matrices()

    def __len__(self) -> int:
        return len(self.best)

    def labels(self) -> list[Any]:
        """Each text's label, or None."""
        choices = np.array([*self.classes.tolist(), None], object)
        return list(choices[np.where(self.labelled, self.best, -1)])

    def to_table(self, *, push: bool = False) -> Table:
        """A row for each text: `label` and `confidence`, and if asked for, `score` and `push`."""
        table = {"label": self.labels(), "confidence": self.confidence.round(DECIMALS).tolist()}
        if push:
            table |= {"score": self.score.round(DECIMALS).tolist(), "push": self.pushed.tolist()}
        return table


class PredictionLists(list[list[Prediction]]):
    """Each text's labels, likeliest first, where a text may have any number."""

    def to_table(self) -> Table:
        """A row for each text, with the lists `labels` and `confidences`."""
        return {
            "labels": [[label for label, _ in row] for row in self],
            "confidences": [[round(chance, DECIMALS) for _, chance in row] for row in self],
        }


@dataclass(frozen=True)
class LabelSetDecisions(Decisions):
    """Where a text may have any number of labels. Each has a probability of its own."""

    given: Rows
    """By text, the positions in `classes` of its labels, and their probabilities."""

    def predictions(self) -> PredictionLists:
        offsets, codes, chances = self.given
        order = np.lexsort((-chances, rows_of(offsets)))
        found = map(Prediction, self.classes[codes[order]].tolist(), chances[order].tolist())
        return PredictionLists(self._by_text(list(found)))

    def labels(self) -> list[Any]:
        """Each text's list of labels, in the order of `classes`."""
        return self._by_text(self.classes[self.given.columns].tolist())

    def _by_text(self, items: list[Any]) -> list[list[Any]]:
        return [items[start:end] for start, end in pairwise(self.given.offsets.tolist())]

    def to_table(self, *, push: bool = False) -> Table:
        """As `PredictionLists.to_table`, and if asked for, whether each text has a label."""
        return self.predictions().to_table() | ({"push": self.pushed.tolist()} if push else {})
