"""`WeightTable`: a trained model of either method. Predicting is looking features up in it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np

from wenheng.classify.calibration import USUAL_TAIL
from wenheng.classify.table_kernels import SQUARED_WEIGHT, judge, score_texts
from wenheng.classify.weights import Cells, Weights
from wenheng.core.arrays import Array, rows_of
from wenheng.core.model_file import Stored
from wenheng.text import characters
from wenheng.vectors import keys
from wenheng.vectors.bag import Bag, Features
from wenheng.vectors.vocabulary import Vocabulary
from wenheng.vectors.weighting import Rows


class Judged(NamedTuple):
    """The results for one chunk; see `Decisions`."""

    scores: Array
    probabilities: Array
    best: Array
    confidence: Array
    labelled: Array


@dataclass(frozen=True)
class WeightTable:
    """Each feature has a weight for each entry of `bias`: the classes, then any other kinds."""

    AS_VECTOR: ClassVar[bool] = True

    features: Features
    vocabulary: Vocabulary
    cells: Cells
    bias: Array
    tail: float = USUAL_TAIL

    @property
    def weights(self) -> Weights:
        """By column of the vocabulary, with a last row of zeros for unknown features."""
        return self.cells.weights(len(self.bias))

    def look_up(self, bag: Bag) -> Rows:
        """The entries that count towards each text's scores."""
        return Rows(bag.offsets, self.vocabulary.find(bag), bag.counts)

    def score_chunk(self, chunk: list[str]) -> tuple[Array, Array]:
        return self.scores(self.look_up(bag_of(self.features, chunk)))

    def scores(self, entries: Rows) -> tuple[Array, Array]:
        """Each text's score in every column, and whether it has a known term."""
        return score_texts(*entries, *self.cells, self.bias, self.AS_VECTOR)

    def judge(self, scores: Array, known: Array, class_count: int) -> Judged:
        logits = self.logits(scores, class_count)
        return Judged(scores, *judge(logits, known, class_count, self.tail))

    def logits(self, scores: Array, class_count: int) -> Array:
        return scores

    def push_scores(self, judged: Judged) -> Array:
        """What a push threshold applies to, by text and class."""
        return judged.probabilities

    def contributions(self, bag: Bag) -> Rows:
        """For each entry, the rows of `weights` that it adds to its text's scores, and how much."""
        columns, tf = self.vocabulary.find(bag), 1 + np.log(bag.counts)
        texts = rows_of(bag.offsets)
        squares = np.bincount(texts, tf**2 * self.cells.lanes[columns, SQUARED_WEIGHT])
        norms = np.sqrt(np.where(squares > 0, squares, 1))
        return Rows(np.arange(len(columns) + 1), columns, tf / norms[texts])

    def to_stored(self) -> Stored:
        settings = self.features.to_settings() | {"tail": self.tail}
        arrays = self.cells.to_arrays(len(self.bias)) | {"bias": self.bias}
        return Stored(settings, self.vocabulary.to_arrays() | arrays)

    @classmethod
    def from_stored(cls, stored: Stored, **more: Any) -> Self:
        settings, arrays = stored
        features = Features.from_settings(settings)
        vocabulary = Vocabulary.from_arrays(features.lexicon, arrays)
        bias = arrays["bias"].astype(np.float64)
        cells = Cells.from_arrays(arrays, len(vocabulary), len(bias))
        return cls(features, vocabulary, cells, bias, float(settings["tail"]), **more)


def bag_of(features: Features, chunk: list[str]) -> Bag:
    """Count texts without the spaces around them, which say nothing of their class."""
    return features.bag(list(map(str.strip, chunk)))


def term_columns(vocabulary: Vocabulary) -> Array:
    """Words and ideographs. A text that shares only letters and commas with these is unknown."""
    is_term: Array = vocabulary.kinds == keys.WORD
    chars = np.flatnonzero(vocabulary.kinds == keys.CHAR)
    classes = (
        vocabulary.lexicon.table[vocabulary.keys[chars] & keys.CHAR_MASK] >> characters.CLASS_SHIFT
    )
    is_term[chars] = classes == characters.HAN
    return is_term
