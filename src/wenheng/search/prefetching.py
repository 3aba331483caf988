"""A hint to the processor, for kernels that jump between many short arrays."""

from collections.abc import Callable
from typing import Any

import numba
from numba.core import cgutils
from numba.core.cgutils import ir
from numba.extending import intrinsic

from wenheng.arrays import Array

# LLVM's arguments: for reading, into every level of the cache, as data.
_HOW = (0, 3, 1)


def _prefetch(context: Any, array: Any, index: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        data = context.make_array(array)(context, builder, arguments[0]).data
        address = builder.bitcast(builder.gep(data, [arguments[1]]), cgutils.voidptr_t)
        values = [address, *map(cgutils.int32_t, _HOW)]
        kind = ir.FunctionType(ir.VoidType(), [value.type for value in values])
        builder.call(
            builder.module.declare_intrinsic("llvm.prefetch", [address.type], kind), values
        )

    return numba.void(array, numba.int64), emit


prefetch: Callable[[Array, int], None] = intrinsic(_prefetch)
"""In a kernel, starts loading `array[index]` into the cache, and does not wait for it."""
