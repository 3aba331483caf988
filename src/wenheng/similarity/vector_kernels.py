"""Weighing texts by their length, and the one cosine that every score comes from."""

import math

import numpy as np
from numpy import uintp

from wenheng.arrays import Array
from wenheng.jit import kernel, step
from wenheng.text.pieces import LETTER_WORD, USER_WORD
from wenheng.vectors.weighting_kernels import log_tf

# A text is wholly short up to the first number of words, and wholly long from the second.
SHORT_WORDS = 40
LONG_WORDS = 200
# Columns of a table of weights.
IN_LONG = 0
IN_SHORT = 1
# Cosines are rounded to ten decimals. That removes the noise of summing floats, so that equal
# vectors score exactly 1 and a score does not depend on which text comes first.
SCORE_STEPS = 1e10


@kernel
def measure_shortness(
    piece_offsets: Array,
    bounds: Array,
    ids: Array,
    classes: Array,
    kinds: Array,
    is_function_word: Array,
) -> Array:
    """From 1 for a short text to 0 for a long one.

    A long text gives its characters and letter triples no weight, so its `classes` and `kinds` are
    blanked here to save counting them. So is the kind of each function word, whose letters would
    otherwise weigh as much as any word's.
    """
    shortness = np.empty(len(piece_offsets) - 1, np.float64)
    for text in range(len(shortness)):
        first, last = piece_offsets[text], piece_offsets[text + 1]
        words = 0
        for piece in range(uintp(first), uintp(last)):
            words += ids[piece] >= 0
            if kinds[piece] == LETTER_WORD and is_function_word[ids[piece]]:
                kinds[piece] = USER_WORD
        shortness[text] = min(max((LONG_WORDS - words) / (LONG_WORDS - SHORT_WORDS), 0.0), 1.0)
        if words >= LONG_WORDS:
            for position in range(bounds[first], bounds[last]):
                classes[uintp(position)] = 0
            for piece in range(first, last):
                kinds[uintp(piece)] = USER_WORD
    return shortness


@kernel
def weigh_by_length(
    offsets: Array, columns: Array, counts: Array, shortness: Array, table: Array, values: Array
) -> None:
    """Fill `values` with unit rows of log tf times a weight between the `table`'s two."""
    for row in range(len(shortness)):
        short = shortness[row]
        total = 0.0
        for entry in range(uintp(offsets[row]), uintp(offsets[row + 1])):
            column = uintp(columns[entry])
            weight = short * table[column, IN_SHORT] + (1.0 - short) * table[column, IN_LONG]
            values[entry] = weight * log_tf(counts[entry], 1.0)
            total += values[entry] * values[entry]
        scale = 1.0 / math.sqrt(total) if total else 0.0
        for entry in range(uintp(offsets[row]), uintp(offsets[row + 1])):
            values[entry] *= scale


@step
def spread(
    offsets: Array, columns: Array, values: Array, row: int, by: float, dense: Array
) -> None:
    """Write a row into `dense`, multiplied `by` 1; or wipe it out again, with 0."""
    for entry in range(uintp(offsets[row]), uintp(offsets[row + 1])):
        dense[uintp(columns[entry])] = by * values[entry]


@step
def cosine_with(offsets: Array, columns: Array, values: Array, row: int, dense: Array) -> float:
    total = 0.0
    for entry in range(uintp(offsets[row]), uintp(offsets[row + 1])):
        total += values[entry] * dense[uintp(columns[entry])]
    return math.floor(total * SCORE_STEPS + 0.5) / SCORE_STEPS


@kernel
def pair_cosines(
    offsets: Array, columns: Array, values: Array, width: int, lefts: Array, rights: Array
) -> Array:
    """The cosine of each pair of rows. A run of pairs with one left row spreads it once."""
    scores = np.empty(len(lefts), np.float64)
    dense = np.zeros(width, np.float64)
    for pair in range(len(lefts)):
        if pair == 0 or lefts[pair] != lefts[pair - 1]:
            spread(offsets, columns, values, lefts[max(pair - 1, 0)], 0.0, dense)
            spread(offsets, columns, values, lefts[pair], 1.0, dense)
        scores[pair] = cosine_with(offsets, columns, values, rights[pair], dense)
    return scores
