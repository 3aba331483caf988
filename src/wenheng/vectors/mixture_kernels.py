"""Passes over sparse float32 rows, each for all columns at once. See `simd` for the tables."""

from wenheng.core.arrays import Array
from wenheng.core.jit import kernel
from wenheng.core.simd import add_row


@kernel
def multiply(
    offsets: Array, columns: Array, values: Array, rows: Array, table: Array, scores: Array
) -> None:
    """Add each of the rows times the table to its row of `scores`."""
    for place in range(len(rows)):
        for entry in range(offsets[rows[place]], offsets[rows[place] + 1]):
            add_row(scores, place, table, columns[entry], values[entry])


@kernel
def accumulate(
    offsets: Array,
    columns: Array,
    values: Array,
    rows: Array,
    shares: Array,
    share_rows: Array,
    trust: Array,
    table: Array,
) -> None:
    """Add each of the rows to the table's columns, divided among them by its row of `shares`."""
    for place in range(len(rows)):
        for entry in range(offsets[rows[place]], offsets[rows[place] + 1]):
            add_row(table, columns[entry], shares, share_rows[place], values[entry] * trust[place])
