"""The mixture model behind topics and learning from unlabelled text."""

import numpy as np

from wenheng.core.arrays import Array
from wenheng.core.simd import as_table, new_table
from wenheng.text.batch import CHUNK_ROWS
from wenheng.vectors.mixture_kernels import accumulate, multiply
from wenheng.vectors.weighting import Rows, Weighting

SMOOTHING = 0.2
# Naive Bayes is far too sure of itself, so its scores are scaled to this standard deviation.
SHARPNESS = 2.5
BALANCING_ROUNDS = 3

_WEIGHTING = Weighting(tf="log")


def fit_mixture(vectors: Rows, width: int, count: int, rounds: int) -> Array:
    """Each row's memberships of `count` components, by expectation-maximisation."""
    rows = np.arange(len(vectors.offsets) - 1)
    places, trust = rows.astype(np.int32), np.ones(len(rows), np.float32)
    memberships = np.random.default_rng(0).dirichlet(np.ones(count), len(rows))
    for _ in range(rounds):
        sums = new_table(width, count)
        accumulate(*vectors, rows, as_table(memberships), places, trust, sums)
        rates = sums[:, :count] + SMOOTHING
        logits = scores_of(vectors, rows, as_table(np.log(rates / rates.sum(axis=0))))[:, :count]
        logits -= logits.mean(axis=1, keepdims=True)
        logits *= SHARPNESS / (logits.std() + 1e-6)
        memberships = np.exp(logits - logits.max(axis=1, keepdims=True))
        for _ in range(BALANCING_ROUNDS):
            memberships /= memberships.sum(axis=1, keepdims=True)
            memberships /= np.sqrt(memberships.mean(axis=0) + 1e-9)
        memberships /= memberships.sum(axis=1, keepdims=True)
    return memberships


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
