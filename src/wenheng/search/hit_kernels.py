"""Making `Hit` objects by CPython's C API, as `object_kernels` makes strings.

In Python this takes a third as long as a short search, and threads cannot share that time.
"""

from numba.types import ExternalFunction, float64, intc, intp, longlong, void, voidptr

from wenheng.core.arrays import Array
from wenheng.core.jit import int64, kernel_with_gil, step
from wenheng.search.ranking.index_kernels import END_OF_TEXT
from wenheng.text.strings.object_kernels import CODE_BYTES, address

# What a hit's slots are called, in the order in which `append_hits` fills them.
SLOTS = ("id", "score", "_search", "_number")
MOST_DIGITS = 18  # That an int64 surely holds.
MINUS, ZERO = b"-0"

# Objects pass as integers, so that a failed call can be seen. Python raises its error on return.
_allocate = ExternalFunction("PyType_GenericAlloc", intp(intp, intp))
_untrack = ExternalFunction("PyObject_GC_UnTrack", void(intp))
_set = ExternalFunction("PyObject_SetAttr", intc(intp, intp, intp))
_name = ExternalFunction("PyTuple_GetItem", intp(intp, intp))
_make_float = ExternalFunction("PyFloat_FromDouble", intp(float64))
_make_int = ExternalFunction("PyLong_FromLongLong", intp(longlong))
_parse_int = ExternalFunction("PyNumber_Long", intp(intp))
_make_string = ExternalFunction("PyUnicode_FromKindAndData", intp(intc, voidptr, intp))
_append = ExternalFunction("PyList_Append", intc(intp, intp))
_release = ExternalFunction("Py_DecRef", void(intp))


@step
def make_id(codes: Array, start: int, end: int, is_number: bool) -> int:
    if is_number and end - start <= MOST_DIGITS and codes[start] != MINUS:
        number = 0
        for index in range(start, end):
            number = 10 * number + int64(codes[index]) - ZERO
        return int64(_make_int(number))
    spelled = int64(_make_string(CODE_BYTES, address(codes, start), end - start))
    if not is_number:
        return spelled
    parsed = int64(_parse_int(spelled))
    _release(spelled)
    return parsed


@step
def give(owner: int, name: int, value: int) -> None:
    _set(owner, name, value)
    _release(value)


@kernel_with_gil
def append_hits(hits: int, kind: int, slots: int, search: int, scores: Array, ids: Array) -> None:
    """Append to a list an object of the class `kind` for each hit of a `Ranking`.

    `slots` is `SLOTS`. A hit is in no cycle, so the collector is not to walk it.
    """
    id_slot, score_slot, search_slot = _name(slots, 0), _name(slots, 1), _name(slots, 2)
    number_slot, end = _name(slots, 3), -1
    for number in range(len(scores)):
        start = end = end + 1
        while ids[end] < END_OF_TEXT:
            end += 1
        hit = _allocate(kind, 0)
        if not hit:
            return
        _untrack(hit)
        give(hit, id_slot, make_id(ids, start, end, ids[end] != END_OF_TEXT))
        give(hit, score_slot, _make_float(scores[number]))
        _set(hit, search_slot, search)
        give(hit, number_slot, _make_int(number))
        _append(hits, hit)
        _release(hit)
