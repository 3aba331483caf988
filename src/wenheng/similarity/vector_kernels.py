"""Weighing texts by their length, and the one cosine that every score comes from."""

import math

import numpy as np
from numpy import uintp

from wenheng.core.arrays import Array
from wenheng.core.jit import kernel, pick, step
from wenheng.similarity.term_weights import LONG_WORDS
from wenheng.text.pieces import LETTER_WORD, USER_WORD, Pieces
from wenheng.vectors.weighting_kernels import log_tf

# Columns of a table of weights.
IN_LONG = 0
IN_SHORT = 1
# Cosines are rounded to ten decimals. That removes the noise of summing floats, so that equal
# vectors score exactly 1 and a score does not depend on which text comes first.
SCORE_STEPS = 1e10


@kernel
def count_words(pieces: Pieces, first_extra: int, function_words: Array) -> Array:
    """The number of words in each text.

    A long text gives its characters and letter triples no weight, so its `classes` and `kinds` are
    blanked here to save counting them. So is the kind of each function word, whose letters would
    otherwise weigh as much as any word's. `function_words` is negative for each extra that is none.
    """
    _, classes, piece_offsets, bounds, ids, kinds = pieces
    lengths = np.empty(len(piece_offsets) - 1, np.int64)
    for text in range(len(lengths)):
        first, last = piece_offsets[text], piece_offsets[text + 1]
        words = 0
        for piece in range(uintp(first), uintp(last)):
            word, kind = ids[piece], kinds[piece]
            words += word >= 0
            if kind == LETTER_WORD and word >= first_extra:
                is_function_word = function_words[uintp(word - first_extra)] >= 0
                kinds[piece] = pick(is_function_word, USER_WORD, kind)
        lengths[text] = words
        if words >= LONG_WORDS:
            for position in range(bounds[first], bounds[last]):
                classes[uintp(position)] = 0
            for piece in range(first, last):
                kinds[uintp(piece)] = USER_WORD
    return lengths


@step
def weight_at(table: Array, column: int, shortness: float) -> float:
    in_long, in_short = table[uintp(column), IN_LONG], table[uintp(column), IN_SHORT]
    return float(shortness * in_short + (1.0 - shortness) * in_long)


@kernel
def weigh_by_length(
    table: Array,
    shortness: Array,
    offsets: Array,
    places: Array,
    counts: Array,
    column_of_place: Array,
    columns: Array,
    values: Array,
) -> None:
    """Fill a `CompactChunk` with unit rows of log tf times a weight between the `table`'s two."""
    for row in range(len(shortness)):
        total = 0.0
        for entry in range(uintp(offsets[row]), uintp(offsets[row + 1])):
            columns[entry] = column_of_place[uintp(places[entry])]
            weight = weight_at(table, columns[entry], shortness[row])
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
def rounded(cosine: float) -> float:
    return math.floor(cosine * SCORE_STEPS + 0.5) / SCORE_STEPS


@step
def cosine_with(offsets: Array, columns: Array, values: Array, row: int, dense: Array) -> float:
    total = 0.0
    for entry in range(uintp(offsets[row]), uintp(offsets[row + 1])):
        total += values[entry] * dense[uintp(columns[entry])]
    return rounded(total)


@step
def lengthening(table: Array, column: int, own: float, wanted: float) -> float:
    """The factor that takes a weight from one shortness to another."""
    weight = weight_at(table, column, own)
    return weight_at(table, column, wanted) / weight if weight else 0.0


@kernel
def pair_cosines(
    offsets: Array,
    columns: Array,
    values: Array,
    shortness: Array,
    table: Array,
    lefts: Array,
    rights: Array,
    wanted: Array,
) -> Array:
    """The cosine of each pair of rows, once the shorter is weighed at its `wanted` shortness.

    A run of pairs with one left row spreads it once.
    """
    scores = np.empty(len(lefts), np.float64)
    dense = np.zeros(len(table), np.float64)
    for pair in range(len(lefts)):
        left, right = lefts[pair], rights[pair]
        if pair == 0 or left != lefts[pair - 1]:
            spread(offsets, columns, values, lefts[max(pair - 1, 0)], 0.0, dense)
            spread(offsets, columns, values, left, 1.0, dense)
        short_row = left if shortness[left] > shortness[right] else right
        own = shortness[short_row]
        if own == wanted[pair]:
            scores[pair] = cosine_with(offsets, columns, values, right, dense)
            continue
        product = square = 0.0
        for entry in range(offsets[right], offsets[right + 1]):
            if dense[columns[entry]]:
                factor = lengthening(table, columns[entry], own, wanted[pair])
                product += values[entry] * dense[columns[entry]] * factor
        for entry in range(offsets[short_row], offsets[short_row + 1]):
            square += (values[entry] * lengthening(table, columns[entry], own, wanted[pair])) ** 2
        scores[pair] = rounded(product / math.sqrt(square)) if product else 0.0
    return scores
