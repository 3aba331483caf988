"""The mixture model behind topics, and behind learning from unlabelled text.

It is naive Bayes fitted by expectation-maximisation, with one change: a text is scored against
the components without its own share in them, as in collapsed variational Bayes (CVB0). Otherwise
its rare features would hold it wherever it started.
"""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from wenheng.core.arrays import Array
from wenheng.core.simd import as_table, new_table
from wenheng.text.batch import CHUNK_ROWS
from wenheng.vectors.mixture_kernels import Components, Members, accumulate, multiply, sweep
from wenheng.vectors.weighting import Rows, Weighting

# Naive Bayes is far too sure of itself, so its scores are scaled to this standard deviation.
SHARPNESS = 2.5
SCALING_ROUNDS = 8
# A feature is given this much weight at the components' overall shares, before its own is believed.
FOCUS_SMOOTHING = 0.3
# What a feature that says nothing of the component keeps, where the mean feature has 1.
FOCUS_FLOOR = 0.05

_WEIGHTING = Weighting(tf="log")


class Anchors(NamedTuple):
    """The first members of a mixture, whose labels are known."""

    allowed: Array  # bool, by member and component: where it may go.
    trust: Array  # How many other members each counts as.


class Mixture:
    """Some `rows` of the vectors, each shared among the components, starting from `memberships`.

    A component's score for a vector x is the sum over its features f of
    x[f] log2(1 + s[f] / 0.1), where s is the sum of the component's other members, scaled to the
    components' mean total. Members move one at a time, so their order should be random.
    """

    def __init__(
        self,
        vectors: Rows,
        width: int,
        rows: Array,
        memberships: Array,
        anchors: Anchors | None = None,
    ) -> None:
        self.vectors, self.count = vectors, memberships.shape[1]
        self._members = members = _members(rows, memberships, anchors)
        sums, places = new_table(width, self.count), np.arange(len(rows), dtype=np.int32)
        accumulate(*vectors, rows, members.memberships, places, members.trust, sums)
        masses = np.einsum("fc->c", sums, dtype=np.float64)[: self.count]
        sizes = np.einsum("r,rc->c", members.trust, self.memberships, dtype=np.float64)
        self._components = Components(sums, masses, sizes)
        self.bias = np.zeros(self.count, np.float32)
        self._sweep(vectors, members, 0.0)

    @property
    def memberships(self) -> Array:
        return self._members.memberships[:, : self.count]

    @property
    def sums(self) -> Array:
        """Each feature's summed weight in each component."""
        return self._components.sums[:, : self.count]

    @property
    def logits(self) -> Array:
        """Each member's latest logits. They know nothing of its own label or memberships."""
        logits: Array = self._members.scores * self._scale() + self.bias
        return logits

    def settle(self, rounds: int) -> Mixture:
        """Let the members move, with a pull towards equal sizes that keeps components alive."""
        for _ in range(rounds):
            self._sweep(self.vectors, self._members, self._scale(), pull=1.0)
        return self

    def hold(self, shares: Array, rounds: int = 1) -> Mixture:
        """Let the members move, while each component keeps this share of the unanchored ones."""
        for _ in range(rounds):
            self.aim_at(shares)
            self._sweep(self.vectors, self._members, self._scale())
        return self

    def aim_at(self, shares: Array) -> None:
        """Set the bias that gives the unanchored members these shares, by Sinkhorn's scaling."""
        free = softmax(self.logits[len(self._members.allowed) :]) + np.float32(1e-12)
        wanted, factors = (shares * len(free) + 1e-3).astype(np.float32), np.ones_like(self.bias)
        for _ in range(SCALING_ROUNDS):
            totals = np.einsum("rc,c->r", free, factors)
            factors = wanted / np.einsum("rc,r->c", free, 1 / totals)
        self.bias += np.log(factors)

    def logits_of(self, vectors: Rows) -> Array:
        """The logits of texts that are no members. Threads may call this together."""
        rows = np.arange(len(vectors.offsets) - 1)
        visitors = _members(rows, np.zeros((len(rows), self.count), np.float32), None)
        self._sweep(vectors, visitors, 0.0)
        logits: Array = visitors.scores * self._scale() + self.bias
        return logits

    def focus(self) -> Array:
        """A factor for each feature's weight: the root of how unevenly the components have it."""
        shares = (self._components.masses.clip(0) + 1e-3).astype(np.float32)
        shares /= shares.sum()
        spread = self.sums.clip(0) + FOCUS_SMOOTHING * shares
        spread /= np.einsum("fc->f", spread)[:, None]
        divergences = np.einsum("fc,fc->f", spread, np.log(spread / shares)).clip(0)
        mean = divergences.sum() / max(len(divergences), 1)
        factors: Array = np.sqrt(divergences / (mean + 1e-9) + FOCUS_FLOOR)
        return factors

    def _scale(self) -> float:
        scores = self._members.scores
        return SHARPNESS / (math.sqrt(np.einsum("rc,rc->", scores, scores) / scores.size) + 1e-3)

    def _sweep(self, vectors: Rows, members: Members, scale: float, pull: float = 0.0) -> None:
        sweep(*vectors, members, self._components, scale, self.bias, pull)


def _members(rows: Array, memberships: Array, anchors: Anchors | None) -> Members:
    allowed, trust = anchors or (np.zeros((0, memberships.shape[1]), np.bool_), np.zeros(0))
    trust = np.r_[trust, np.ones(len(rows) - len(trust))].astype(np.float32)
    scores = np.zeros(memberships.shape, np.float32)
    return Members(rows, trust, as_table(memberships), scores, allowed)


def softmax(logits: Array) -> Array:
    powers = np.exp(logits - logits.max(axis=1, keepdims=True))
    probabilities: Array = powers / powers.sum(axis=1, keepdims=True)
    return probabilities


def unit_vectors(counts: Rows, term_weights: Array) -> Rows:
    """Log tf times `term_weights`, as float32 rows of length 1."""
    starts = range(0, len(counts.offsets) - 1, CHUNK_ROWS)
    blocks = (counts._replace(offsets=counts.offsets[at : at + CHUNK_ROWS + 1]) for at in starts)
    weighed = (_WEIGHTING.weigh(_trimmed(block), term_weights) for block in blocks)
    return Rows.stack(weighed, len(counts.columns), "float32")


def scores_of(vectors: Rows, rows: Array, table: Array) -> Array:
    """These rows times the table, with its padding."""
    scores = new_table(len(rows), table.shape[1])
    multiply(*vectors, rows, table, scores)
    return scores


def _trimmed(rows: Rows) -> Rows:
    entries = slice(rows.offsets[0], rows.offsets[-1])
    return Rows(rows.offsets - rows.offsets[0], rows.columns[entries], rows.values[entries])
