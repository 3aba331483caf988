"""Several mixtures from random starts, and the groups on which their components agree.

One mixture tends to components of equal size. So each start has many small ones, and a topic of
any size is a group of them.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from wenheng.core.arrays import Array
from wenheng.core.threads import map_threads
from wenheng.vectors.mixture import Mixture, unit_vectors
from wenheng.vectors.weighting import Rows

STARTS = 4
FIRST_ROUNDS = 10
FOCUSED_ROUNDS = 5
MAX_COMPONENTS = 40
# Components are compared on this many rows, without the memberships below this.
COMPARED_ROWS = 10_000
LEAST_MEMBERSHIP = 0.005


class Starts(NamedTuple):
    """The components of all the starts, side by side."""

    memberships: Array  # By member and component. Each row sums to 1.
    term_weights: Array  # Raised for the features that tell the components apart.
    vectors: Rows  # Of all the counted rows, under those weights.


def component_count(row_count: int) -> int:
    """5 for twenty texts, 20 for a thousand."""
    return min(round(2 * row_count ** (1 / 3)), MAX_COMPONENTS, max(row_count // 2, 1))


def run_starts(counts: Rows, term_weights: Array, rows: Array, sizes: Sequence[int]) -> Starts:
    """Fit a mixture of each of these `sizes` to the `rows`, reweigh the features, and go on."""
    width, plain = len(term_weights), unit_vectors(counts, term_weights)

    def begin(start: int) -> tuple[Array, Array]:
        columns = np.random.default_rng(start).permutation(len(rows)) % sizes[start]
        memberships = np.eye(sizes[start], dtype=np.float32)[columns]
        mixture = Mixture(plain, width, rows, memberships).settle(FIRST_ROUNDS)
        return mixture.memberships, mixture.focus()

    def finish(memberships: Array) -> Array:
        return Mixture(focused, width, rows, memberships).settle(FOCUSED_ROUNDS).memberships

    begun, factors = zip(*map_threads(begin, range(len(sizes))), strict=True)
    term_weights = term_weights * np.mean(factors, axis=0)
    focused = unit_vectors(counts, term_weights)
    memberships = np.hstack(list(map_threads(finish, begun)))
    memberships /= len(sizes)
    return Starts(memberships, term_weights, focused)


def group_components(memberships: Array, count: int | None, least_correlation: float = 0) -> Array:
    """Each component's group, from 0, by average linkage on the correlation of their members.

    There are at most `count` groups. With no count, merging stops at `least_correlation`.
    """
    from scipy.cluster.hierarchy import fcluster, linkage
    from scipy.sparse import csr_matrix

    if memberships.shape[1] == 1:
        return np.zeros(1, np.int64)
    sample = memberships[:COMPARED_ROWS].astype(np.float64)
    # The root brings out second choices, which is where two halves of one topic meet.
    roots = np.sqrt(sample * (sample > LEAST_MEMBERSHIP / STARTS))
    means = roots.mean(axis=0)
    covariance = csr_matrix(roots).T @ roots / len(roots) - np.outer(means, means)
    deviations = np.sqrt(covariance.diagonal().clip(1e-12))
    distances = (1 - covariance / np.outer(deviations, deviations)).clip(0)
    tree = linkage(distances[np.triu_indices(len(distances), 1)], "average")
    cut = (count, "maxclust") if count else (1 - least_correlation, "distance")
    groups: Array = fcluster(tree, *cut) - 1
    return groups


def summed(memberships: Array, groups: Array) -> Array:
    """The memberships of each group, given each component's."""
    each = [memberships[:, groups == group].sum(axis=1) for group in range(groups.max() + 1)]
    return np.stack(each, axis=1)
