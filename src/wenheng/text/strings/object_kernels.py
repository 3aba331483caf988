"""Between Python's strings and code points, by CPython's C API.

An object is passed as its `id`, since Numba takes a microsecond to recognise a string. The caller
keeps it alive. A call that fails leaves its exception set, and Python raises that on return.
"""

from typing import Any

import numpy as np
from numba.types import ExternalFunction, intc, intp, void, voidptr
from numpy import uintp

from wenheng.core.arrays import Array
from wenheng.core.jit import kernel_with_gil, step

CODE_BYTES = 4

_item = ExternalFunction("PyList_GetItem", voidptr(voidptr, intp))
_append = ExternalFunction("PyList_Append", intc(voidptr, voidptr))
_length = ExternalFunction("PyUnicode_GetLength", intp(voidptr))
_read = ExternalFunction("PyUnicode_AsUCS4", voidptr(voidptr, voidptr, intp, intc))
_make = ExternalFunction("PyUnicode_FromKindAndData", voidptr(intc, voidptr, intp))
_size = ExternalFunction("PyList_Size", intp(voidptr))
_hash = ExternalFunction("PyObject_Hash", intp(voidptr))
_compare = ExternalFunction("PyUnicode_Compare", intc(voidptr, voidptr))
_release = ExternalFunction("Py_DecRef", void(voidptr))
_untrack = ExternalFunction("PyObject_GC_UnTrack", void(voidptr))


@step
def address(codes: Array, position: int) -> int:
    return codes.ctypes.data + uintp(CODE_BYTES * position)  # type: ignore[return-value]


@step
def read_string(string: Any, codes: Array, start: int, end: int) -> None:
    _read(string, address(codes, start), end - start, 0)


@step
def append_string(strings: int, codes: Array, start: int, end: int) -> None:
    string = _make(CODE_BYTES, address(codes, start), end - start)
    _append(uintp(strings), string)
    _release(string)


@kernel_with_gil
def read_strings(strings: int, count: int, most_characters: int) -> tuple[Array, Array]:
    """The codes and offsets of a list of strings. With too many characters, there are no codes."""
    offsets = np.zeros(count + 1, np.int64)
    for row in range(count):
        offsets[row + 1] = offsets[row] + max(_length(_item(uintp(strings), row)), 0)
    codes = np.empty(offsets[count] if offsets[count] <= most_characters else 0, np.uint32)
    for row in range(count if len(codes) else 0):
        if offsets[row] < offsets[row + 1]:
            read_string(_item(uintp(strings), row), codes, offsets[row], offsets[row + 1])
    return codes, offsets


@kernel_with_gil
def append_spans(strings: int, codes: Array, starts: Array, ends: Array) -> None:
    """Append to a list the strings at these spans of `codes`."""
    for span in range(len(starts)):
        append_string(strings, codes, starts[span], ends[span])


@kernel_with_gil
def untrack_tuples(tuples: int) -> None:
    """Keep the cycle collector off a list's named tuples, which hold only strings and numbers.

    CPython does this itself for plain tuples alone, and walks the others again and again.
    """
    for position in range(_size(uintp(tuples))):
        _untrack(_item(uintp(tuples), position))


@kernel_with_gil
def number_distinct(
    strings: int, distinct: int, start: int, end: int, slots: Array, firsts: Array, numbers: Array
) -> None:
    """Append the new ones among these strings to `distinct`, and number each by its place there.

    `slots` is a hash table of those numbers plus one. A dict takes several times as long to fill.
    """
    for position in range(start, end):
        string = _item(uintp(strings), position)
        slot = _hash(string) & (len(slots) - 1)
        while slots[slot] and _compare(string, _item(uintp(distinct), slots[slot] - 1)):
            slot = (slot + 1) & (len(slots) - 1)
        if not slots[slot]:
            _append(uintp(distinct), string)
            slots[slot] = _size(uintp(distinct))
            firsts[slots[slot] - 1] = position
        numbers[position] = slots[slot] - 1
