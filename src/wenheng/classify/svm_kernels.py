"""An SVM for every class at once, over sparse float32 rows. See `simd` for the tables."""

import numpy as np
from numpy import float32

from wenheng.core.arrays import Array
from wenheng.core.jit import kernel
from wenheng.core.simd import add_row, prefetch

# The value of the constant feature that carries the intercept. A row has length 1.
INTERCEPT_VALUE = 0.3
ENTRIES_IN_A_LINE = 16


@kernel
def descend(
    offsets: Array,
    columns: Array,
    values: Array,
    rows: Array,
    targets: Array,
    costs: Array,
    order: Array,
    duals: Array,
    table: Array,
) -> None:
    """One pass of dual coordinate descent on every class's squared-hinge SVM against the rest.

    The step is LIBLINEAR's (Hsieh and others, 2008). It is exact for one row, so it needs no
    learning rate. The table is always the sum of the rows times their signed `duals`, and its last
    row belongs to the constant feature.
    """
    intercept = len(table) - 1
    change = np.zeros((1, table.shape[1]), np.float32)
    for visit in range(len(order)):
        # Rows come in random order, so without this nearly every read would wait for memory.
        later, following = (
            order[min(visit + 2, len(order) - 1)],
            order[min(visit + 1, len(order) - 1)],
        )
        prefetch(duals, later)
        for entry in range(offsets[rows[later]], offsets[rows[later] + 1], ENTRIES_IN_A_LINE):
            prefetch(columns, entry)
            prefetch(values, entry)
        for entry in range(offsets[rows[following]], offsets[rows[following] + 1]):
            prefetch(table, columns[entry])

        place = order[visit]
        first, last = offsets[rows[place]], offsets[rows[place] + 1]
        for column in range(table.shape[1]):
            change[0, column] = table[intercept, column] * float32(INTERCEPT_VALUE)
        for entry in range(first, last):
            add_row(change, 0, table, columns[entry], values[entry])

        softness = float32(0.5) / costs[place]
        rate = float32(1) / (float32((first < last) + INTERCEPT_VALUE**2) + softness)
        for column in range(duals.shape[1]):
            sign = float32(2 * (column == targets[place]) - 1)
            dual = duals[place, column]
            slope = sign * change[0, column] - float32(1) + softness * dual
            duals[place, column] = max(dual - slope * rate, float32(0))
            change[0, column] = sign * (duals[place, column] - dual)

        add_row(table, intercept, change, 0, float32(INTERCEPT_VALUE))
        for entry in range(first, last):
            add_row(table, columns[entry], change, 0, values[entry])
