"""Each name's best matches in another list. docs/duplicates.md gives the score in full."""

from collections.abc import Iterator
from itertools import chain, islice

import numpy as np

from wenheng.core.arrays import Array, offsets_of, rows_of
from wenheng.core.threads import map_threads
from wenheng.similarity.blocks import MOST_READS, blocks, sort_in_steps, steps
from wenheng.similarity.duplicates.name_features import feature_keys, is_number, kind_weights
from wenheng.similarity.duplicates.shortlist_kernels import (
    MOST_POSTINGS,
    Lists,
    NameIndex,
    Shortlists,
    fill_shortlists,
)
from wenheng.vectors.options import Options

# These and the features' weights were chosen on the tuning halves of `matching_quality`.
MATCH_THRESHOLD = 0.64
IDF_POWER = 1.5
# A short name often lies whole in a full one, so the lighter name counts for more than half.
LIGHTER_SHARE = 0.75
# Sharing the weight of this many unique characters earns half of the allowance for long names.
HALF_ALLOWANCE = 5
# What a pair loses if both names have numbers and share none of them.
NUMBER_CONFLICT = 0.75

_SPARE_CANDIDATES = 32
_CANDIDATES_AT_A_TIME = 1 << 16
_SORTED_AT_A_TIME = 1 << 20
_DECIMALS = 10

Matches = list[tuple[int, float]]


class ListMatcher:
    """Names with the same features count as one, so a repeated row changes no score."""

    def __init__(self, texts: list[str], against: list[str], options: Options) -> None:
        keys = feature_keys(against + texts, options)
        numbers: dict[bytes, int] = {}
        names = [numbers.setdefault(row.tobytes(), len(numbers)) for row in keys]
        self._queries, self._query_of = np.unique(
            np.array(names[len(against) :], np.int64), return_inverse=True
        )
        self._against_count = len(against)
        firsts = {text: position for position, text in reversed(list(enumerate(against)))}
        self._twins = list(map(firsts.get, texts))
        self._positions: dict[int, list[int]] = {}
        for position, name in enumerate(names[: len(against)]):
            self._positions.setdefault(name, []).append(position)

        offsets = offsets_of(np.fromiter(map(len, numbers), np.int64) // np.int64().itemsize)
        vocabulary, columns = _numbered(np.frombuffer(b"".join(numbers), np.int64))
        owners, indexed = rows_of(offsets), len(self._positions)
        theirs, ours = columns[: offsets[indexed]], columns[np.isin(owners, self._queries)]
        their_df, our_df = (np.bincount(side, minlength=len(vocabulary)) for side in (theirs, ours))

        # What is common in either list is discounted, even if the other list never has it.
        share = np.maximum(_share(their_df, indexed), _share(our_df, len(self._queries)))
        count = indexed + len(self._queries)
        idf = np.log((count + 1) / (1 + (count - 1) * share)) / np.log(max(count, 1) + 1)
        weights = kind_weights(vocabulary) * idf**IDF_POWER
        number_weights = weights * is_number(vocabulary)

        columns_by_rarity, self._reads = np.empty_like(columns), np.empty(len(numbers), np.int64)
        for block in blocks(offsets, _SORTED_AT_A_TIME):
            part = slice(offsets[block.start], offsets[block.stop])
            order = np.lexsort((their_df[columns[part]], owners[part]))
            columns_by_rarity[part] = columns[part][order]
            self._reads[block] = _postings_read(
                their_df[columns_by_rarity[part]],
                offsets[block.start : block.stop + 1] - part.start,
            )
        self._totals, self._number_totals = (
            np.bincount(owners, each[columns_by_rarity], len(numbers))
            for each in (weights, number_weights)
        )
        holders = sort_in_steps(theirs << 32 | owners[: len(theirs)])
        self._index = NameIndex(
            Lists(offsets, columns_by_rarity),
            Lists(offsets_of(their_df), holders.astype(np.int32)),
            weights,
            number_weights,
            np.sqrt(self._totals[:indexed]),
        )

    def best(self, top: int, threshold: float) -> list[Matches]:
        """For each text, up to `top` positions in `against` with their scores, the best first."""
        width = max(min(top + _SPARE_CANDIDATES, len(self._positions)), 2)
        costs = np.maximum(self._reads[self._queries], width * MOST_READS // _CANDIDATES_AT_A_TIME)

        def match(part: slice) -> list[Matches]:
            names, scores = self._ranked(self._queries[part], width)
            return [
                list(
                    islice(
                        self._in_against(row[:count], its[:count]), min(top, self._against_count)
                    )
                )
                for row, its, count in zip(
                    names.tolist(), scores.tolist(), (scores >= threshold).sum(1), strict=True
                )
            ]

        found = list(chain.from_iterable(map_threads(match, blocks(offsets_of(costs), MOST_READS))))
        pairs = zip(self._query_of.tolist(), self._twins, strict=True)
        return [_twin_first(found[query], twin) for query, twin in pairs]

    def _in_against(self, names: list[int], scores: list[float]) -> Iterator[tuple[int, float]]:
        for name, score in zip(names, scores, strict=True):
            yield from ((position, score) for position in self._positions[name])

    def _ranked(self, queries: Array, width: int) -> tuple[Array, Array]:
        """A row of names and a row of scores for each query, the best first."""
        shape = len(queries), width
        found = Shortlists(np.zeros(shape, np.int64), np.zeros(shape), np.zeros(shape))
        fill_shortlists(self._index, queries, found)
        likeness = self._likeness(queries[:, None], found).round(_DECIMALS)
        order = np.lexsort((found.names, -likeness))
        names, likeness, shared = (
            np.take_along_axis(each, order, 1)
            for each in (found.names, likeness, found.shared.round(_DECIMALS))
        )
        # 中国民生银行 shares no more with 中国银行 than with 中国工商银行. A name that leads only
        # by being short gets no credit for lying whole in the query.
        is_tied = (shared[:, 1:] >= shared[:, :1]).any(axis=1, keepdims=True)
        shortness = _ratio(self._totals[names[:, :1]], self._totals[queries[:, None]])
        likeness *= np.where(is_tied, np.sqrt(np.minimum(shortness, 1)), 1)
        # A loose match is doubtful where another name fits nearly as well.
        rival = np.minimum(likeness, likeness[:, 1:2])
        return names, (likeness - rival * (1 - likeness)).round(_DECIMALS)

    def _likeness(self, queries: Array, found: Shortlists) -> Array:
        ours, theirs = self._totals[queries], self._totals[found.names]
        lighter, heavier = np.minimum(ours, theirs), np.maximum(ours, theirs)
        overlap = _ratio(found.shared, lighter**LIGHTER_SHARE * heavier ** (1 - LIGHTER_SHARE))
        # Long names, such as those of products, differ more and yet agree by chance less.
        allowance = overlap * (1 - overlap) * found.shared / (found.shared + HALF_ALLOWANCE)
        numbers = np.minimum(self._number_totals[queries], self._number_totals[found.names])
        conflict = _ratio(numbers - found.shared_numbers, numbers)
        likeness: Array = (overlap + allowance) * (1 - NUMBER_CONFLICT * conflict)
        return likeness


def _numbered(keys: Array) -> tuple[Array, Array]:
    """`np.unique` with its inverse, in short steps."""
    parts = [np.unique(keys[part], return_inverse=True) for part in steps(len(keys))]
    ordered = sort_in_steps(np.concatenate([own for own, _ in parts]))
    distinct = np.delete(ordered, np.flatnonzero(ordered[1:] == ordered[:-1]))
    return distinct, np.concatenate([distinct.searchsorted(own)[at] for own, at in parts])


def _postings_read(df: Array, offsets: Array) -> Array:
    """What `fill_shortlists` will read for each name, given the df of its features in order."""
    before = offsets_of(df)
    starts = before[offsets[:-1]]
    ends = np.minimum(before.searchsorted(starts + MOST_POSTINGS), offsets[1:])
    reads: Array = before[ends] - starts
    return reads


def _twin_first(matches: Matches, twin: int | None) -> Matches:
    """Names that differ only in punctuation tie, and then the very same text is the best."""
    if twin is None or not matches:
        return matches
    return [(twin, 1.0), *(match for match in matches if match[0] != twin)][: len(matches)]


def _share(df: Array, count: int) -> Array:
    """For a feature of one name, the share of its list's other names that have it too."""
    share: Array = np.maximum(df - 1, 0) / max(count - 1, 1)
    return share


def _ratio(parts: Array, wholes: Array) -> Array:
    ratios: Array = np.divide(parts, wholes, out=np.zeros(parts.shape), where=wholes > 0)
    return ratios
