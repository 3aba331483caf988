"""From a text's columns to its scores, and from scores to a decision."""

import math

import numpy as np
from numpy import float32

from wenheng.core.arrays import Array
from wenheng.core.jit import kernel, pick, step
from wenheng.core.simd import add_row, prefetch
from wenheng.vectors.weighting import Rows
from wenheng.vectors.weighting_kernels import log_tf

# A table's last two lanes. Keeping them beside the weights makes a feature one cache line.
IS_TERM = -2
SQUARED_WEIGHT = -1
MAX_EXPONENT = 600.0


@kernel
def score_texts(
    offsets: Array,
    columns: Array,
    counts: Array,
    table: Array,
    entries: Rows | None,
    bias: Array,
    as_vector: bool,
) -> tuple[Array, Array]:
    """Each text's float64 scores, and whether it has a known term.

    With `as_vector`, a feature counts by its log tf, and the sum is divided by the text's norm.
    Otherwise each counts once. See `Cells` for `table` and `entries`.
    """
    scores = np.empty((len(offsets) - 1, len(bias)), np.float64)
    known = np.empty(len(offsets) - 1, np.bool_)
    width = table.shape[1]
    sums = np.empty((1, width), np.float32)
    for text in range(len(offsets) - 1):
        for entry in range(offsets[text], offsets[text + 1]):
            prefetch(table, columns[entry])
        for lane in range(width):
            sums[0, lane] = 0
        squares = 0.0
        for entry in range(offsets[text], offsets[text + 1]):
            row = pick(columns[entry] < 0, len(table) - 1, columns[entry])
            tf = log_tf(counts[entry], 1.0) if as_vector else 1.0
            add_row(sums, 0, table, row, float32(tf))
            squares += tf * tf * table[row, width + SQUARED_WEIGHT]
        scale = 1 / math.sqrt(squares) if as_vector and squares > 0 else 1.0
        if entries is None:
            for column in range(len(bias)):
                scores[text, column] = sums[0, column] * scale + bias[column]
        else:
            for column in range(len(bias)):
                scores[text, column] = bias[column]
            for entry in range(offsets[text], offsets[text + 1]):
                row = pick(columns[entry] < 0, len(table) - 1, columns[entry])
                value = scale * (log_tf(counts[entry], 1.0) if as_vector else 1.0)
                for place in range(entries.offsets[row], entries.offsets[row + 1]):
                    scores[text, entries.columns[place]] += value * entries.values[place]
        known[text] = sums[0, width + IS_TERM] > 0
    return scores, known


@step
def power_of(gap: float, tail: float) -> float:
    return math.exp(-math.log(1 + tail * gap) / tail)


@kernel
def judge(
    logits: Array, known: Array, class_count: int, tail: float
) -> tuple[Array, Array, Array, Array]:
    """The classes' probabilities, the best class, its probability, and whether it is the label.

    The columns after the classes compete as one, and a text that they win has no label. Nor has a
    text with no `known` term, and its confidence is 0. See `Calibration` for `tail`.
    """
    probabilities = np.empty((len(logits), class_count), np.float64)
    best = np.empty(len(logits), np.int64)
    confidence = np.empty(len(logits), np.float64)
    labelled = np.empty(len(logits), np.bool_)
    for text in range(len(logits)):
        top = 0
        for column in range(class_count):
            top = pick(logits[text, column] > logits[text, top], column, top)
        other = 0.0
        for column in range(class_count, logits.shape[1]):
            other += math.exp(min(logits[text, column] - logits[text, top], MAX_EXPONENT))
        behind = math.log(other) if other > 1 else 0.0
        total = power_of(behind - math.log(other), tail) if other > 0 else 0.0
        for column in range(class_count):
            gap = logits[text, top] - logits[text, column] + behind
            probabilities[text, column] = power_of(gap, tail)
            total += probabilities[text, column]
        for column in range(class_count):
            probabilities[text, column] /= total
        best[text], confidence[text] = top, probabilities[text, top] * known[text]
        labelled[text] = known[text] & (other < 1)
    return probabilities, best, confidence, labelled
