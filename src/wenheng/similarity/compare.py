"""How alike are these? Cosines from 0 to 1, with no corpus needed."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Unpack

import numpy as np

from wenheng.core.arrays import Array
from wenheng.core.errors import InputError, check_count
from wenheng.similarity.shared_terms import SharedTerm, shared_terms
from wenheng.similarity.vectors import Options, TextVectors
from wenheng.text.batch import Texts, as_list, as_text

Positions = int | Sequence[int] | Array

# A matrix of this many texts takes 200 MB.
MAX_MATRIX_TEXTS = 5000


class Comparison:
    """Texts that are weighed once, and can then be scored against one another by position.

    The options are those of `compare`.
    """

    def __init__(self, texts: Texts, **options: Unpack[Options]) -> None:
        self._vectors = TextVectors(as_list(texts), **options)

    def __len__(self) -> int:
        return len(self._vectors.row_of)

    def scores(self, left: Positions, right: Positions) -> Array:
        """The score of each pair of positions. A single one is paired with all of the others."""
        lefts, rights = self._rows(left), self._rows(right)
        if len(lefts) == 1:
            lefts = lefts.repeat(len(rights))
        elif len(rights) == 1:
            lefts, rights = rights.repeat(len(lefts)), lefts
        _check_lengths(len(lefts), len(rights))
        return self._vectors.scores(lefts, rights)

    def matrix(self) -> Array:
        """Every text's score against every text."""
        if len(self) > MAX_MATRIX_TEXTS:
            raise InputError(
                f"{len(self):,} texts are too many to score all against all (the limit is "
                f"{MAX_MATRIX_TEXTS:,}); find duplicates to get the similar pairs alone"
            )
        matrix = np.empty((len(self), len(self)))
        for position in range(len(self)):
            scores = self.scores(position, np.arange(position + 1))
            matrix[position, : position + 1] = matrix[: position + 1, position] = scores
        return matrix

    def terms(self, left: int, right: int, *, top: int | None = 10) -> list[SharedTerm]:
        """The terms that carry a pair's score, heaviest first. All of them add up to the score.

        A shared word includes what its characters or letters contribute.
        """
        if top is not None:
            check_count("top", top)
        return shared_terms(self._vectors, *self._rows([left, right]).tolist())[:top]

    def _rows(self, positions: Positions) -> Array:
        given = np.atleast_1d(positions)
        try:
            rows: Array = self._vectors.row_of[given if given.size else slice(0)]
        except IndexError as error:
            raise InputError(f"{positions!r:.40} is no position among {len(self)} texts") from error
        return rows


def compare(a: str, b: str, **options: Unpack[Options]) -> float:
    """The cosine of two texts' TF-IDF vectors: 0 if they share nothing, 1 if they share all.

    Args:
        analyzer: Cuts and folds the texts.
        idf: An `IdfTable` that fixes the weights.
        synonyms: A file, "cilin", or groups of words that count as one word.
        weighting: A `Weighting`, for the textbook's method: words alone, and the idf of the given
            texts alone. `stop_words` and `max_terms` go with it.
    """
    return float(compare_pairs([as_text(a)], [as_text(b)], **options)[0])


def compare_pairs(left: Texts, right: Texts, **options: Unpack[Options]) -> Array:
    """`compare` for each text of `left` and the one at the same place in `right`.

    Thousands of texts outweigh the built-in idf with their own; `idf=` fixes it.
    """
    lefts, rights = as_list(left), as_list(right)
    _check_lengths(len(lefts), len(rights))
    vectors = TextVectors(lefts + rights, **options)
    return vectors.scores(vectors.row_of[: len(lefts)], vectors.row_of[len(lefts) :])


def _check_lengths(left: int, right: int) -> None:
    if left != right:
        raise InputError(f"pairs need two sides of one length, not {left:,} and {right:,}")
