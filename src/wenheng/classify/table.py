"""`WeightTable`: a trained model of either method. Predicting is looking features up in it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np

from wenheng.classify.calibration import USUAL_TAIL
from wenheng.classify.table_kernels import IS_TERM, SQUARED_WEIGHT, judge, score_texts
from wenheng.core.arrays import Array
from wenheng.core.model_file import Stored
from wenheng.core.simd import new_table
from wenheng.text import characters
from wenheng.vectors import keys
from wenheng.vectors.bag import Bag, Features
from wenheng.vectors.vocabulary import Vocabulary
from wenheng.vectors.weighting import Rows

_EXTRA_LANES = 2


class Judged(NamedTuple):
    """The results for one chunk; see `Decisions`."""

    scores: Array
    probabilities: Array
    best: Array
    confidence: Array
    labelled: Array


@dataclass(frozen=True)
class WeightTable:
    """A row of `cells` for each column of the vocabulary, and a last one for unknown features.

    A row starts with a weight for each entry of `bias`: the classes, then any kinds of other text.
    """

    AS_VECTOR: ClassVar[bool] = True

    features: Features
    vocabulary: Vocabulary
    cells: Array
    bias: Array
    tail: float = USUAL_TAIL

    @property
    def weights(self) -> Array:
        return self.cells[:-1, : len(self.bias)]

    def look_up(self, bag: Bag) -> Rows:
        """The entries that count towards each text's scores."""
        return Rows(bag.offsets, self.vocabulary.find(bag), bag.counts)

    def score_chunk(self, chunk: list[str]) -> tuple[Array, Array]:
        return self.scores(self.look_up(bag_of(self.features, chunk)))

    def scores(self, entries: Rows) -> tuple[Array, Array]:
        """Each text's score in every column, and whether it has a known term."""
        return score_texts(*entries, self.cells, self.bias, self.AS_VECTOR)

    def judge(self, scores: Array, known: Array, class_count: int) -> Judged:
        return Judged(
            scores, *judge(self.logits(scores, class_count), known, class_count, self.tail)
        )

    def logits(self, scores: Array, class_count: int) -> Array:
        return scores

    def push_scores(self, scores: Array, probabilities: Array) -> Array:
        """Whichever of the two a push threshold applies to."""
        return probabilities

    def contributions(self, bag: Bag) -> Array:
        """What each entry of one text's bag adds to the score of every column."""
        columns, tf = self.vocabulary.find(bag), 1 + np.log(bag.counts)
        norm = np.sqrt((tf**2 * self.cells[columns, SQUARED_WEIGHT]).sum()) or 1.0
        added: Array = self.cells[columns, : len(self.bias)] * (tf / norm)[:, None]
        return added

    def to_stored(self) -> Stored:
        settings = self.features.to_settings() | {"tail": self.tail}
        arrays = {
            "weights": self.weights,
            "is_term": self.cells[:-1, IS_TERM] > 0,
            "squared_weights": self.cells[:, SQUARED_WEIGHT],
            "bias": self.bias,
        }
        return Stored(settings, self.vocabulary.to_arrays() | arrays)

    @classmethod
    def from_stored(cls, stored: Stored, **more: Any) -> Self:
        settings, arrays = stored
        features = Features.from_settings(settings)
        vocabulary, bias = (
            Vocabulary.from_arrays(features.lexicon, arrays),
            arrays["bias"].astype(np.float64),
        )
        # The kernel trusts these sizes.
        weights = arrays["weights"].reshape(len(vocabulary), len(bias))
        cells = make_cells(weights, arrays["is_term"], arrays["squared_weights"])
        return cls(features, vocabulary, cells, bias, float(settings["tail"]), **more)


def make_cells(weights: Array, is_term: Array, squared_weights: Array | float = 0.0) -> Array:
    """`squared_weights` make up a text's norm. They have one more entry, for unknown features."""
    cells = new_table(len(weights) + 1, weights.shape[1] + _EXTRA_LANES)
    cells[:-1, : weights.shape[1]] = weights
    cells[:-1, IS_TERM] = is_term
    cells[:, SQUARED_WEIGHT] = squared_weights
    return cells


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
