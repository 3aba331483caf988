"""How alike are these? Cosines from 0 to 1, with no corpus needed."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any, Unpack

import numpy as np

from wenheng.core.arrays import Array
from wenheng.core.columns import check_ordered
from wenheng.core.errors import InputError, check_count, check_names
from wenheng.core.tables import Table, as_dicts, row_names
from wenheng.similarity.shared_terms import Explainer, SharedTerms
from wenheng.similarity.vectors import ScoringOptions, TextVectors
from wenheng.text.batch import Texts, as_list, as_text
from wenheng.vectors.options import Options

Positions = int | Sequence[int] | Array

# A matrix of this many texts takes 200 MB.
MAX_MATRIX_TEXTS = 5000
# In a table, as many as the textbook's paper prints.
SCORE_DECIMALS = 6


class Comparison:
    """Texts that are weighed once, and can then be scored against one another by position.

    The options are those of `compare`.
    """

    def __init__(self, texts: Texts, **options: Unpack[ScoringOptions]) -> None:
        self._vectors = _vectors_of(as_list(texts), options, "Comparison")
        self._explainer = Explainer(self._vectors)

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
        self._check_size()
        matrix = np.empty((len(self), len(self)))
        for position in range(len(self)):
            scores = self.scores(position, np.arange(position + 1))
            matrix[position, : position + 1] = matrix[: position + 1, position] = scores
        return matrix

    def terms(self, left: int, right: int, *, top: int | None = 10) -> SharedTerms:
        """The terms that carry a pair's score, heaviest first. All of them add up to the score.

        A shared word includes what its characters or letters contribute.
        """
        if top is not None:
            check_count("top", top)
        [terms] = self._explainer.shared_terms(*self._rows([left, right]).reshape(2, 1))
        return SharedTerms(terms[:top])

    def to_table(
        self,
        left: Positions | None = None,
        right: Positions | None = None,
        *,
        ids: Iterable[Any] | None = None,
        rank: bool = False,
        terms: int = 0,
    ) -> Table:
        """A row for each pair of positions, or else for every two texts: `a`, `b` and `score`.

        Args:
            ids: What to call the texts in `a` and `b`. By default, their positions.
            rank: Add each row's `rank`, from 1 for the highest score. Equal scores share one.
            terms: Add this many of the `terms` that carry each score.
        """
        names = row_names(ids, len(self))
        check_count("terms", terms, least=0)
        if left is None and right is None:
            self._check_size()
            left, right = np.triu_indices(len(self), 1)
        left, right = (np.arange(len(self)) if side is None else side for side in (left, right))
        scores = self.scores(left, right)
        lefts, rights = (np.broadcast_to(side, len(scores)).tolist() for side in (left, right))
        table: Table = {
            "a": [names[position] for position in lefts],
            "b": [names[position] for position in rights],
            "score": scores.round(SCORE_DECIMALS).tolist(),
        }
        if rank:
            table["rank"] = (np.searchsorted(np.sort(-scores), -scores) + 1).tolist()
        if terms:
            found = self._explainer.shared_terms(self._rows(lefts), self._rows(rights))
            table["terms"] = [as_dicts(each[:terms]) for each in found]
        return table

    def _check_size(self) -> None:
        if len(self) > MAX_MATRIX_TEXTS:
            raise InputError(
                "{count:,} texts are too many to score all against all (the limit is {limit:,}); "
                "find duplicates to get the similar pairs alone",
                count=len(self),
                limit=MAX_MATRIX_TEXTS,
            )

    def _rows(self, positions: Positions) -> Array:
        given = np.atleast_1d(positions)
        try:
            rows: Array = self._vectors.row_of[given if given.size else slice(0)]
        except IndexError as error:
            raise InputError(
                "{positions!r:.40} is no position among {count} texts",
                positions=positions,
                count=len(self),
            ) from error
        return rows


def compare(a: str, b: str, **options: Unpack[ScoringOptions]) -> float:
    """The cosine of two texts' TF-IDF vectors: 0 if they share nothing, 1 if they share all.

    Args:
        analyzer, stop_words, synonyms, idf: As in every job; see `Options`.
        weighting: A `Weighting`, for the textbook's method: words alone, and the idf of the given
            texts or of `idf` by its formula.
        max_terms: With `weighting`: keep only this many of each text's heaviest terms.
    """
    vectors = _vectors_of([as_text(a), as_text(b)], options, "compare")
    return float(vectors.scores(vectors.row_of[:1], vectors.row_of[1:])[0])


def compare_pairs(left: Texts, right: Texts, **options: Unpack[ScoringOptions]) -> Array:
    """`compare` for each text of `left` and the one at the same place in `right`.

    Thousands of texts outweigh the built-in idf with their own; `idf=` fixes it.
    """
    for side in (left, right):
        check_ordered(side, "texts of each side")
    lefts, rights = as_list(left), as_list(right)
    _check_lengths(len(lefts), len(rights))
    vectors = _vectors_of(lefts + rights, options, "compare_pairs")
    return vectors.scores(vectors.row_of[: len(lefts)], vectors.row_of[len(lefts) :])


def _vectors_of(texts: list[str], given: ScoringOptions, function: str) -> TextVectors:
    check_names(function, given, ScoringOptions.__annotations__)
    shared: dict[str, Any] = dict(given)
    weighting, max_terms = shared.pop("weighting", None), shared.pop("max_terms", None)
    return TextVectors(texts, Options(**shared), weighting, max_terms)


def _check_lengths(left: int, right: int) -> None:
    if left != right:
        raise InputError(
            "pairs need two sides of one length, not {left:,} and {right:,}", left=left, right=right
        )
