"""Training: each label weighs the features by what they say of it (Wang and Manning, 2012)."""

from functools import partial
from typing import Any

import numpy as np

from wenheng.classify import svm
from wenheng.classify.examples import Examples, HeldOut, Split, TrainingSet
from wenheng.classify.multi_label.calibration import log_odds_of, thresholds_of
from wenheng.classify.multi_label.model import LabelSetModel, sigmoid
from wenheng.classify.multi_label.svm_kernels import descend_scaled
from wenheng.classify.table import WeightTable, bag_of, term_columns
from wenheng.classify.weights import Cells, Weights, dense, sparse
from wenheng.core.arrays import Array
from wenheng.core.simd import as_table, new_table
from wenheng.core.threads import map_threads
from wenheng.vectors.bag import Features
from wenheng.vectors.corpus import idf_of
from wenheng.vectors.mixture import unit_vectors
from wenheng.vectors.weighting import Rows

# Rows at the label's overall share that each feature is given, before its own are believed.
_SMOOTHING = 4.0
# The scale of a feature that says nothing of a label, where one that says e to 1 has 1.
_LEAST_SCALE = 0.1


def fit_label_sets(
    features: Features, training: TrainingSet, classes: Array, marks: Weights
) -> tuple[LabelSetModel, HeldOut]:
    """`marks` says which of the classes each row has."""
    from scipy.sparse import diags_array

    count = len(classes)
    examples = Examples.count(partial(bag_of, features), training, count)
    vocabulary, rows = examples.vocabulary, examples.held_out
    term_weights = np.sqrt(idf_of(vocabulary, training.options.idf))
    vectors = unit_vectors(examples.counts, term_weights)
    matrix = sparse(vectors, len(vocabulary))

    def work(split: Split | None) -> Any:
        learnt = split.training if split else examples.labelled
        sums = marks[learnt].T.tocsr() @ matrix[learnt]
        weights, intercepts = svm.solve_in_blocks(partial(_solve, marks, learnt), vectors, sums)
        return (
            dense(matrix[split.held_out] @ weights) + intercepts if split else (weights, intercepts)
        )

    (weights, intercepts), *parts = map_threads(work, [None, *examples.splits])
    margins, truth = np.concatenate([np.zeros((0, count)), *parts]), marks[rows].toarray()
    slopes, shifts = log_odds_of(margins, truth)
    held_out = margins * slopes + shifts
    weights = weights @ diags_array(slopes, shape=(count, count + 1), dtype=np.float32)
    weights = weights * term_weights[:, None].astype(np.float32)
    squares = np.r_[term_weights**2, term_weights.max() ** 2]
    cells = Cells.of(weights, term_columns(vocabulary), squares)
    table = WeightTable(features, vocabulary, cells, _with_absence(intercepts * slopes + shifts))
    return (
        LabelSetModel(table, classes, thresholds_of(sigmoid(held_out), truth)),
        HeldOut(rows, _with_absence(held_out), np.diff(vectors.offsets)[rows] > 0),
    )


def _solve(all_marks: Weights, rows: Array, vectors: Rows, width: int, labels: range) -> Array:
    """The weights of these labels' SVMs, with the intercepts in a last row."""
    marks = all_marks[:, labels.start : labels.stop].toarray()
    squared_scales = as_table(_squared_scales(vectors, width, marks, rows))
    table = new_table(width + 1, len(labels))
    signs, duals = np.where(marks, 1, -1).astype(np.float32), np.zeros(marks.shape, np.float32)
    for order in svm.passes(len(rows)):
        descend_scaled(vectors, rows[order], signs, squared_scales, svm.COST, duals, table)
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
