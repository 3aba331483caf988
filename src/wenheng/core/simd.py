"""Instructions that Numba does not emit by itself: vector additions, and prefetching.

A table has a float32 row for each feature and a column for each class. Rows are padded to whole
vectors, so that one instruction adds a feature's weight to eight classes.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from wenheng.core.arrays import Array
from wenheng.core.jit import step

LANES = 8
FLOATS = ir.VectorType(ir.FloatType(), LANES)
_CACHE_LINE = 64


def _prefetch(context: Any, array: Any, row: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        held = context.make_array(array)(context, builder, arguments[0])
        distance = builder.mul(arguments[1], builder.extract_value(held.strides, 0))
        address = cgutils.pointer_add(builder, held.data, distance, cgutils.voidptr_t)
        word = ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, word, word, word])
        hint = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(hint, [address, word(0), word(3), word(1)])  # To read, and keep, as data.

    return types.void(array, types.intp), emit


prefetch: Callable[[Array, Any], None] = intrinsic(_prefetch)
"""In a kernel, starts to bring `array[row]` into the cache. Any row is safe: nothing is read."""


def new_table(rows: int, columns: int) -> Array:
    """Zeros, padded to whole vectors and starting on a cache line."""
    width = -(-columns // LANES) * LANES
    room = np.zeros(rows * width + _CACHE_LINE, np.float32)
    start = -room.ctypes.data % _CACHE_LINE // room.itemsize
    return room[start : start + rows * width].reshape(rows, width)


def as_table(values: Array) -> Array:
    table = new_table(*values.shape)
    table[:, : values.shape[1]] = values
    return table


def lanes_at(context: Any, builder: Any, kind: Any, table: Any, row: Any, lane: Any) -> Any:
    """In an intrinsic, a pointer to the vector that starts at `table[row, lane]`."""
    array = context.make_array(kind)(context, builder, table)
    first = cgutils.get_item_pointer(
        context, builder, kind, array, [row, lane], boundscheck=context.enable_boundscheck
    )
    return builder.bitcast(first, FLOATS.as_pointer())


def broadcast(builder: Any, value: Any) -> Any:
    """In an intrinsic, a vector with this float32 in every lane."""
    vector = FLOATS(None)
    for position in range(LANES):
        vector = builder.insert_element(vector, value, ir.IntType(32)(position))
    return vector


def _add_lanes(
    context: Any, target: Any, target_row: Any, source: Any, source_row: Any, lane: Any, scale: Any
) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        places = [
            lanes_at(
                context, builder, signature.args[at], arguments[at], arguments[at + 1], arguments[4]
            )
            for at in (0, 2)
        ]
        held, added = (builder.load(place, align=4) for place in places)
        scaled = builder.fmul(added, broadcast(builder, arguments[5]))
        builder.store(builder.fadd(held, scaled), places[0], align=4)

    index = types.intp
    return types.void(target, index, source, index, index, types.float32), emit


add_lanes: Callable[[Array, Any, Array, Any, int, Any], None] = intrinsic(_add_lanes)


@step
def add_row(target: Array, target_row: int, source: Array, source_row: int, scale: Any) -> None:
    """`target[target_row] += scale * source[source_row]`, for tables of one width."""
    for lane in range(0, source.shape[1], LANES):
        add_lanes(target, target_row, source, source_row, lane, scale)


@step
def prefetch_row(table: Array, row: int) -> None:
    """`prefetch`, for every cache line of a table's row."""
    for lane in range(0, table.shape[1], _CACHE_LINE // table.itemsize):
        prefetch(table[row], lane)
