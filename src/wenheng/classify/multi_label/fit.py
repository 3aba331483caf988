"""Training: each label weighs the features by what they say of it (Wang and Manning, 2012)."""

from functools import partial

import numpy as np

from wenheng.classify.examples import Examples, HeldOut, Split, TrainingSet
from wenheng.classify.linear.fit import COST, MAX_PASSES, MIN_PASSES, ROW_VISITS
from wenheng.classify.multi_label.calibration import log_odds_of, thresholds_of
from wenheng.classify.multi_label.svm_kernels import descend_scaled
from wenheng.classify.multi_label.table import LabelSetTable, sigmoid
from wenheng.classify.table import bag_of, make_cells, term_columns
from wenheng.classify.training_kernels import INTERCEPT_VALUE
from wenheng.core.arrays import Array
from wenheng.core.simd import as_table, new_table
from wenheng.core.threads import map_threads
from wenheng.vectors.bag import Features
from wenheng.vectors.corpus import idf_of
from wenheng.vectors.mixture import scores_of, unit_vectors
from wenheng.vectors.weighting import Rows

# Rows at the label's overall share that each feature is given, before its own are believed.
_SMOOTHING = 4.0
# The scale of a feature that says nothing of a label, where one that says e to 1 has 1.
_LEAST_SCALE = 0.1


def fit_label_sets(
    features: Features, training: TrainingSet, marks: Array
) -> tuple[LabelSetTable, HeldOut, Array]:
    """The table, the held-out rows' scores, and each label's threshold.

    `marks` says which labels each row has.
    """
    examples = Examples.count(partial(bag_of, features), training, marks.shape[1])
    vocabulary, count = examples.vocabulary, marks.shape[1]
    term_weights = np.sqrt(idf_of(vocabulary, training.options.idf))
    vectors = unit_vectors(examples.counts, term_weights)

    def work(split: Split | None) -> Array:
        table = _solve(
            vectors, len(vocabulary), marks, split.training if split else examples.labelled
        )
        table[-1] *= INTERCEPT_VALUE
        if split is None:
            return table[:, :count]
        margins: Array = (scores_of(vectors, split.held_out, table[:-1]) + table[-1])[:, :count]
        return margins

    table, *parts = map_threads(work, [None, *examples.splits])
    margins, rows = np.concatenate([table[:0], *parts]).astype(np.float64), examples.held_out
    slopes, shifts = log_odds_of(margins, marks[rows])
    held_out = margins * slopes + shifts
    weights = _with_absence(table[:-1] * slopes.astype(np.float32))
    weights *= term_weights[:, None].astype(np.float32)
    squares = np.r_[term_weights**2, term_weights.max() ** 2]
    cells = make_cells(weights, term_columns(vocabulary), squares)
    return (
        LabelSetTable(features, vocabulary, cells, _with_absence(table[-1] * slopes + shifts)),
        HeldOut(rows, _with_absence(held_out), np.diff(vectors.offsets)[rows] > 0),
        thresholds_of(sigmoid(held_out), marks[rows]),
    )


def _solve(vectors: Rows, width: int, marks: Array, rows: Array) -> Array:
    """The SVMs' weights, with the intercepts in a last row."""
    squared_scales = as_table(_squared_scales(vectors, width, marks, rows))
    table, random = new_table(width + 1, marks.shape[1]), np.random.default_rng(0)
    signs, duals = np.where(marks, 1, -1).astype(np.float32), np.zeros(marks.shape, np.float32)
    for _ in range(np.clip(ROW_VISITS // len(rows), MIN_PASSES, MAX_PASSES)):
        descend_scaled(vectors, random.permutation(rows), signs, squared_scales, COST, duals, table)
    return table


def _squared_scales(vectors: Rows, width: int, marks: Array, rows: Array) -> Array:
    """By feature and label: how far the feature moves the label's odds, for rows of length 1."""
    matrix = vectors.to_csr(width)[rows]
    mean_squares = np.bincount(matrix.indices, matrix.data**2, width) / len(rows)
    df = np.bincount(matrix.indices, minlength=width).astype(np.float32)[:, None]
    matrix.data[:] = 1
    with_label = matrix.T @ marks[rows].astype(np.float32)
    shares = ((marks[rows].sum(axis=0) + 0.5) / (len(rows) + 1)).astype(np.float32)
    odds = (with_label / shares + _SMOOTHING) / ((df - with_label) / (1 - shares) + _SMOOTHING)
    squares = (np.abs(np.log(odds)) + np.float32(_LEAST_SCALE)) ** 2
    scaled: Array = squares / np.maximum(np.einsum("f,fl->l", mean_squares, squares), 1e-9)
    return scaled


def _with_absence(by_label: Array) -> Array:
    return np.concatenate([by_label, np.zeros_like(by_label[..., :1])], axis=-1)
