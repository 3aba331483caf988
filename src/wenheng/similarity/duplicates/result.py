"""`Duplicates`: the groups, pairs and differences of one search."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import islice
from numbers import Integral
from typing import TYPE_CHECKING, Any, Literal, get_args

import numpy as np

from wenheng.core.errors import InputError, check_choice, check_count
from wenheng.core.marks import excerpt
from wenheng.core.tables import Table, row_names
from wenheng.similarity.compare import SCORE_DECIMALS
from wenheng.similarity.duplicates.differences import Difference, Wording, find_difference
from wenheng.similarity.duplicates.forms import first_equals
from wenheng.similarity.duplicates.matcher import MATCH_THRESHOLD, ListMatcher
from wenheng.similarity.duplicates.similar import Pair, SimilarTexts
from wenheng.similarity.vectors import TextVectors
from wenheng.vectors.options import Options

if TYPE_CHECKING:
    from scipy.sparse import csr_matrix

View = Literal["marks", "groups", "pairs"]

COSINE_THRESHOLD = 0.8

_REMEMBERED_WORDINGS = 1024
_PAIRS_AT_A_TIME = 10_000
_EXCERPT = 80


class Duplicates:
    """What `find_duplicates` found. Each part is worked out when it is first asked for.

    With `against`, a pair's `right`, each `duplicate_of` and `similar_to`, and the first of each
    group are positions in `against`.
    """

    def __init__(
        self,
        texts: list[str],
        against: list[str] | None,
        threshold: float | None,
        safe: bool,
        options: Options,
    ) -> None:
        self.threshold = threshold or COSINE_THRESHOLD
        self._match_threshold = threshold or MATCH_THRESHOLD
        self._texts, self._against, self._safe, self._options = texts, against, safe, options
        self._others = texts if against is None else against

    def __repr__(self) -> str:
        return f"Duplicates(<{len(self._texts):,} texts>, threshold={self.threshold})"

    def __getstate__(self) -> dict[str, Any]:
        caches = ("_similar", "_matcher", "_wording")
        return {name: value for name, value in vars(self).items() if name not in caches}

    @property
    def duplicate_of(self) -> list[int | None]:
        """For each text, the position of the first one that says the same; or None if it stays."""
        return self._originals if self._safe else self.similar_to

    @cached_property
    def similar_to(self) -> list[int | None]:
        """For each text, the earliest text of its group by the cosine; or None if it is that one.

        A duplicate is always in the group of its original.
        """
        return self._similar.leaders(self._originals)

    @cached_property
    def groups(self) -> list[list[int]]:
        """Lists of positions: the text to keep, and then its duplicates."""
        return _groups(self.duplicate_of)

    @property
    def kept(self) -> list[int]:
        """The positions of the texts that stay."""
        return [position for position, first in enumerate(self.duplicate_of) if first is None]

    @property
    def kept_apart(self) -> list[int]:
        """The texts that stay although they pair with an earlier one, or one of `against`."""
        originals = self.duplicate_of
        return [position for position in self._similar.matched() if originals[position] is None]

    def pairs(self) -> Iterator[Pair]:
        """Every pair at or above the threshold, once, without ever holding them all.

        Within one collection, `left` is the earlier text.
        """
        return self._similar.pairs()

    def best(self, top: int = 1) -> list[list[Pair]]:
        """For each text, its `top` best matches at or above the threshold, the best first.

        With `against`, the score is not the cosine but one made for lists of names. It ignores
        spacing, and discounts what much of either list shares.
        """
        check_count("top", top)
        if self._against is None:
            return self._similar.best(top)
        found = self._matcher.best(top, self._match_threshold)
        return [[Pair(left, *match) for match in matches] for left, matches in enumerate(found)]

    def difference(self, left: int, right: int) -> Difference | None:
        """Where two texts differ, or None if they do only in layout and credits."""
        sides = (left, self._texts), (right, self._others)
        if not all(isinstance(at, Integral) and 0 <= at < len(texts) for at, texts in sides):
            raise InputError(
                "there is no pair of positions {left!r} and {right!r}", left=left, right=right
            )
        ours, theirs = self._texts[left], self._others[right]
        if ours == theirs:
            return None
        return find_difference(self._wording(ours), self._wording(theirs))

    def vectors(self) -> csr_matrix:
        """The unit vectors that were joined: a row for each text, then for each of `against`."""
        return self._similar.vectors()

    def to_table(
        self,
        view: View = "marks",
        *,
        ids: Iterable[Any] | None = None,
        against_ids: Iterable[Any] | None = None,
        similar: bool = False,
        top: int | None = None,
    ) -> Table:
        """Columns that pandas, Polars and Arrow take.

        Args:
            view: A row for each text ("marks"), for each group or for each pair.
            ids: What the table calls the texts; by default, their positions.
            against_ids: The same for the texts of `against`.
            similar: Adds `similar_to` to the marks, and makes the groups those of `similar_to`.
            top: Only each text's `top` best pairs. With `against` this is a left join: a text with
                no match keeps one row, with None for the other side.
        """
        check_choice("view", view, get_args(View))
        if top is not None and view != "pairs":
            raise InputError("chooses among pairs", about="top", advice="give {view:='pairs'}")
        if view == "pairs":
            tables = list(self.pair_tables(ids=ids, against_ids=against_ids, top=top))
            return {name: [cell for table in tables for cell in table[name]] for name in tables[0]}
        names, other_names = self._names(ids, against_ids)
        if view == "groups":
            groups = _groups(self.similar_to) if similar else self.groups
            return {
                "id": [other_names[group[0]] for group in groups],
                "group_size": list(map(len, groups)),
                "similar" if similar else "duplicates": [
                    [names[position] for position in group[1:]] for group in groups
                ],
                "text": [_one_line(self._others[group[0]]) for group in groups],
            }
        table: Table = {"id": list(names)}
        table["duplicate_of"], table["group_size"] = self._marks(self.duplicate_of, other_names)
        if similar:
            table["similar_to"], table["similar_count"] = self._marks(self.similar_to, other_names)
        return table

    def pair_tables(
        self,
        *,
        ids: Iterable[Any] | None = None,
        against_ids: Iterable[Any] | None = None,
        top: int | None = None,
    ) -> Iterator[Table]:
        """`to_table("pairs")` as a stream of parts. There is always one, even if it is empty."""
        names, other_names = self._names(ids, against_ids)
        pairs = self._pair_rows(top)
        while True:
            some = list(islice(pairs, _PAIRS_AT_A_TIME))
            yield {
                "a": [names[left] for left, _ in some],
                "b": [pair and other_names[pair.right] for _, pair in some],
                "score": [pair and round(pair.score, SCORE_DECIMALS) for _, pair in some],
                "difference": [
                    pair and _one_line(str(self.difference(left, pair.right) or ""))
                    for left, pair in some
                ],
                "text_a": [_one_line(self._texts[left]) for left, _ in some],
                "text_b": [pair and _one_line(self._others[pair.right]) for _, pair in some],
            }
            if len(some) < _PAIRS_AT_A_TIME:
                return

    def _pair_rows(self, top: int | None) -> Iterator[tuple[int, Pair | None]]:
        if top is None:
            yield from ((pair.left, pair) for pair in self.pairs())
            return
        for left, best in enumerate(self.best(top)):
            yield from ((left, pair) for pair in best)
            if not best and self._against is not None:
                yield left, None

    def _names(
        self, ids: Iterable[Any] | None, against_ids: Iterable[Any] | None
    ) -> tuple[Sequence[Any], Sequence[Any]]:
        names = row_names(ids, len(self._texts))
        if self._against is not None:
            return names, row_names(against_ids, len(self._against), "against_ids")
        if against_ids is not None:
            raise InputError("names a second collection, and there is none", about="against_ids")
        return names, names

    def _marks(self, firsts: list[int | None], names: Sequence[Any]) -> tuple[list[Any], list[int]]:
        """The name of the first text of each text's group, and the size of that group."""
        followers, is_within = Counter(firsts), self._against is None
        sizes = [
            1 + (followers[position] * is_within if first is None else followers[first])
            for position, first in enumerate(firsts)
        ]
        return [None if first is None else names[first] for first in firsts], sizes

    @cached_property
    def _originals(self) -> list[int | None]:
        count = len(self._against or ())
        firsts = first_equals(self._against + self._texts if self._against else self._texts)[count:]
        bounds = np.arange(len(firsts)) if self._against is None else count
        positions = np.flatnonzero(firsts < bounds)
        originals: list[int | None] = [None] * len(firsts)
        for position, first in zip(positions.tolist(), firsts[positions].tolist(), strict=True):
            originals[position] = first
        return originals

    @cached_property
    def _similar(self) -> SimilarTexts:
        vectors = TextVectors((self._against or []) + self._texts, self._options)
        count = None if self._against is None else len(self._against)
        return SimilarTexts(vectors, count, self.threshold)

    @cached_property
    def _matcher(self) -> ListMatcher:
        return ListMatcher(self._texts, self._others, self._options)

    @cached_property
    def _wording(self) -> Callable[[str], Wording]:
        return lru_cache(_REMEMBERED_WORDINGS)(Wording)


def _groups(firsts: list[int | None]) -> list[list[int]]:
    groups: dict[int, list[int]] = {}
    for position, first in enumerate(firsts):
        if first is not None:
            groups.setdefault(first, [first]).append(position)
    return [groups[first] for first in sorted(groups)]


def _one_line(text: str) -> str:
    return " ".join(excerpt(text, _EXCERPT).split())
