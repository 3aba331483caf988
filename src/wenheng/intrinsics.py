"""A hint to the processor, for kernels that jump between many short runs of memory."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from wenheng.arrays import Array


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
