"""The weight-sum method's table: a text scores the plain sum of its distinct terms' weights."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from wenheng.classify.table import Judged, WeightTable
from wenheng.core.arrays import Array, rows_of, span_indices
from wenheng.core.model_file import Stored
from wenheng.vectors.background import background_idf
from wenheng.vectors.bag import Bag
from wenheng.vectors.foreground import heaviest
from wenheng.vectors.weighting import Rows

MAX_TEXT_TERMS = 3000


@dataclass(frozen=True, kw_only=True)
class WeightSumTable(WeightTable):
    """A class's probability goes by its sum plus `floor`, to the power of `power`."""

    AS_VECTOR = False

    floor: float
    power: float = 1.0
    # For expanding the text: two rows of columns, a word above each of its synonyms, sorted.
    expansions: Array

    def look_up(self, bag: Bag) -> Rows:
        return expanded(Rows(bag.offsets, self._columns(bag), bag.counts), self.expansions)

    def logits(self, scores: Array, class_count: int) -> Array:
        if scores.shape[1] > class_count:  # The highest sum wins, so only the best other counts.
            scores = np.c_[scores[:, :class_count], scores[:, class_count:].max(axis=1)]
        logits: Array = self.power * np.log(scores + self.floor)
        return logits

    def push_scores(self, judged: Judged) -> Array:
        return judged.scores

    def contributions(self, bag: Bag) -> Rows:
        each_alone = Rows(np.arange(len(bag.keys) + 1), self._columns(bag), np.ones(len(bag.keys)))
        return expanded(each_alone, self.expansions)

    def to_stored(self) -> Stored:
        settings, arrays = super().to_stored()
        settings |= {"floor": self.floor, "power": self.power}
        return Stored(settings, arrays | {"expansions": self.expansions})

    @classmethod
    def from_stored(cls, stored: Stored, **more: Any) -> Self:
        settings, expansions = stored.settings, stored.arrays["expansions"]
        if expansions.max(initial=-1) >= len(stored.arrays["is_term"]):
            raise ValueError("a synonym lies outside the table")
        return super().from_stored(
            stored, floor=settings["floor"], power=settings["power"], expansions=expansions
        )

    def _columns(self, bag: Bag) -> Array:
        """Each entry's column. Those beyond a long text's heaviest terms count as unknown."""
        columns = self.vocabulary.find(bag)
        if len(columns) > MAX_TEXT_TERMS:
            for text in np.flatnonzero(np.diff(bag.offsets) > MAX_TEXT_TERMS):
                entries = slice(bag.offsets[text], bag.offsets[text + 1])
                idf = background_idf(bag.tokens.lexicon, bag.keys[entries], bag.tokens.extras)
                columns[entries][heaviest(bag.counts[entries] * idf, None)[MAX_TEXT_TERMS:]] = -1
        return columns


def expanded(entries: Rows, pairs: Array) -> Rows:
    """Each text's distinct columns, with the synonyms of them all."""
    if not pairs.size:
        return entries
    known = entries.columns >= 0
    texts, columns = rows_of(entries.offsets)[known].astype(np.int64), entries.columns[known]
    columns, texts = with_synonyms(columns, texts, pairs)
    both = np.unique(texts << 32 | columns)
    offsets = np.searchsorted(both >> 32, np.arange(len(entries.offsets)))
    return Rows(offsets, (both & 0xFFFFFFFF).astype(np.int32), np.ones(len(both), np.int32))


def with_synonyms(columns: Array, values: Array, pairs: Array) -> tuple[Array, Array]:
    """The columns and then their synonyms, each with the value of the column that brought it."""
    places, ends = span_indices(
        pairs[0].searchsorted(columns), pairs[0].searchsorted(columns, "right")
    )
    return np.r_[columns, pairs[1, places]], np.r_[values, np.repeat(values, np.diff(ends))]
