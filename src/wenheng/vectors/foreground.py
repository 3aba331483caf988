"""A group of texts as the foreground: the terms that are frequent in it and rare elsewhere."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from wenheng.core.arrays import Array, offsets_of, span_indices
from wenheng.vectors.weighting import Rows, Weighting


class Foreground(NamedTuple):
    """The terms of one group's texts, in order of column."""

    columns: Array
    totals: Array  # How often each occurs in the group.
    df: Array  # In how many of the group's texts.
    text_count: int

    def weights(self, idf: Array, boost: Array | float = 1.0) -> Array:
        """tf times idf, where tf is a term's share of the group's count, each times its `boost`.

        `idf` and `boost` go by this foreground's terms, as `all_idf[self.columns]` does.
        """
        boosted = self.totals * boost
        weights: Array = boosted / (boosted.sum() or 1.0) * idf
        return weights

    def idf_of_rest(self, df: Array, text_count: int) -> Array:
        """Each term's idf in the texts outside the group, given the df and number of all texts.

        It is near zero for a term that all of those have, and largest for one that none has.
        """
        rest = Weighting(idf="bm25")
        return rest.idf_of(df[self.columns] - self.df, text_count - self.text_count)


def foregrounds(counts: Rows, groups: Array, group_count: int) -> Iterator[Foreground]:
    """Sum the rows of each group from 0 up. Negative groups and columns are left out."""
    grouped = np.flatnonzero(groups >= 0)
    by_group = grouped[np.argsort(groups[grouped], kind="stable")]
    ends = offsets_of(np.bincount(groups[grouped], minlength=group_count))
    for group in range(group_count):
        rows = by_group[ends[group] : ends[group + 1]]
        entries, _ = span_indices(counts.offsets[rows], counts.offsets[rows + 1])
        entries = entries[counts.columns[entries] >= 0]
        columns, places, df = np.unique(
            counts.columns[entries], return_inverse=True, return_counts=True
        )
        totals = np.bincount(places, counts.values[entries], len(columns))
        yield Foreground(columns, totals, df, len(rows))


def heaviest(weights: Array, top: int | None) -> Array:
    """The positions of the `top` heaviest positive weights, in that order; ties keep theirs."""
    order: Array = np.argsort(-weights, kind="stable")[:top]
    return order[weights[order] > 0]
