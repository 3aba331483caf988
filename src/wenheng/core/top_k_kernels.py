"""The best few of many scores, by a heap whose root is the worst. Of equals, the first is best."""

import numpy as np

from wenheng.core.arrays import Array
from wenheng.core.jit import int64, kernel, step


@step
def is_worse(scores: Array, items: Array, one: int, other: int) -> bool:
    tied = scores[one] == scores[other]
    return bool((scores[one] < scores[other]) | (tied & (items[one] > items[other])))


@step
def swap(scores: Array, items: Array, one: int, other: int) -> None:
    scores[one], scores[other] = scores[other], scores[one]
    items[one], items[other] = items[other], items[one]


@step
def sift_root(scores: Array, items: Array, held: int) -> None:
    parent = int64(0)
    while 2 * parent + 1 < held:
        child = 2 * parent + 1
        child += is_worse(scores, items, min(child + 1, held - 1), child)
        if not is_worse(scores, items, child, parent):
            break
        swap(scores, items, child, parent)
        parent = child


@step
def push(scores: Array, items: Array, held: int, score: float, item: int) -> None:
    scores[held], items[held] = score, item
    while held > 0 and is_worse(scores, items, held, (held - 1) >> 1):
        swap(scores, items, held, (held - 1) >> 1)
        held = (held - 1) >> 1


@step
def offer(scores: Array, items: Array, held: int, score: float, item: int) -> int:
    """Keep a positive score if it is among the best `len(scores)`. Returns how many are held."""
    if held == len(scores):
        if score > scores[0]:
            scores[0], items[0] = score, item
            sift_root(scores, items, held)
    elif score > 0:
        push(scores, items, held, score, item)
        held += 1
    return held


@step
def sort_heap(scores: Array, items: Array, held: int) -> None:
    """Put the best first."""
    for last in range(held - 1, 0, -1):
        swap(scores, items, int64(0), last)
        sift_root(scores, items, last)


@kernel
def best_of_rows(offsets: Array, scores: Array, top: int) -> tuple[Array, Array]:
    """The entries of each row's `top` positive scores, best first, and the rows' offsets."""
    heap_scores = np.empty(min(top, len(scores)), np.float64)
    heap = np.empty(len(heap_scores), np.int64)
    best = np.empty(len(scores), np.int64)
    best_offsets = np.zeros(len(offsets), np.int64)
    for row in range(len(offsets) - 1):
        held = int64(0)
        for entry in range(offsets[row], offsets[row + 1]):
            held = offer(heap_scores, heap, held, scores[entry], entry)
        sort_heap(heap_scores, heap, held)
        for rank in range(held):
            best[best_offsets[row] + rank] = heap[rank]
        best_offsets[row + 1] = best_offsets[row] + held
    return best_offsets, best[: best_offsets[len(offsets) - 1]]
