"""Choosing keywords from a scored shortlist, so that each says something that the others do not."""

from typing import Any

import numpy as np

from wenheng.core.arrays import Array
from wenheng.core.jit import int64, kernel, step
from wenheng.core.top_k_kernels import push, sift_root, swap
from wenheng.text.language.script import FIRST_WIDE
from wenheng.text.strings.span_kernels import same_span

# What an occurrence is still worth when a chosen keyword has part of it: 固态电池 after 电池.
PARTLY_TAKEN = 0.5
# What a Chinese candidate is still worth beside one that it contains or is part of: 重庆, 重庆市.
NESTED = 0.85


@step
def novelty(candidate: Any, places: Array, first_place: int, base: int, taken: Array) -> float:
    """The share of a candidate's occurrences that no chosen keyword has taken."""
    # A phrase that occurs once must stand whole, and add two words to what is chosen.
    is_open = candidate.left_open + candidate.right_open > 0
    least_new = 1 if candidate.count > 1 else candidate.length if is_open else 2
    free = 0.0
    for place in range(first_place, first_place + candidate.count):
        lost = 0
        for unit in range(base + places[place], base + places[place] + candidate.length):
            lost += taken[unit]
        if lost == 0:
            free += 1.0
        elif candidate.length - lost >= least_new:
            free += PARTLY_TAKEN
    return float(free / candidate.count)


@step
def contains(folded: Array, outer: Any, inner: Any) -> bool:
    length = int64(inner.end - inner.start)
    for start in range(int64(outer.start), outer.end - length + 1):
        if same_span(folded, start, folded, int64(inner.start), length):
            return True
    return False


@step
def distinctness(folded: Array, candidate: Any, other: Any) -> float:
    """By spelling, since one phrase may be cut into other units in another place."""
    excess = (candidate.end - candidate.start) - (other.end - other.start)
    outer, inner = (candidate, other) if excess > 0 else (other, candidate)
    if (excess and folded[inner.start] < FIRST_WIDE) or not contains(folded, outer, inner):
        return 1.0
    return NESTED if excess else 0.0


@kernel
def choose(shortlist: tuple[Array, ...], scores: Array, top: int) -> tuple[Array, ...]:
    """Take the best candidate by score times novelty, `top` times for each text.

    Novelty only falls, so a queued value is an upper bound, and only the queue's head is ever
    recomputed. Returns the texts' offsets, the candidates, their int32 starts and ends, and their
    share of the best score.
    """
    folded, unit_offsets, offsets, candidates, place_offsets, places = shortlist
    taken = np.zeros(unit_offsets[len(unit_offsets) - 1], np.uint8)
    # The heap's root is its least, so it contains scores and candidates negated.
    bounds = np.empty(len(candidates), np.float64)
    queue = np.empty(len(candidates), np.int64)
    chosen_offsets = np.zeros(len(offsets), np.int64)
    chosen = np.empty(len(candidates), np.int64)
    shares = np.empty(len(candidates), np.float64)
    starts, ends = np.empty(len(candidates), np.int32), np.empty(len(candidates), np.int32)
    count = 0
    for text in range(len(offsets) - 1):
        base, held, best = unit_offsets[text], int64(0), 0.0
        for row in range(offsets[text], offsets[text + 1]):
            push(bounds, queue, held, -scores[row], -row)
            held, best = held + 1, max(best, scores[row])
        while held and count - chosen_offsets[text] < top and bounds[0] < 0:
            row = -queue[0]
            candidate = candidates[row]
            new_share = novelty(candidate, places, place_offsets[row], base, taken)
            for earlier in range(chosen_offsets[text], count if new_share else 0):
                new_share = min(
                    new_share, distinctness(folded, candidate, candidates[chosen[earlier]])
                )
            score = scores[row] * new_share
            if score < -bounds[0]:
                bounds[0] = -score
            else:
                chosen[count], shares[count] = row, score / best
                starts[count], ends[count] = candidate.start, candidate.end
                count, held = count + 1, held - 1
                swap(bounds, queue, int64(0), held)
                for place in range(place_offsets[row], place_offsets[row + 1]):
                    for unit in range(candidate.length):
                        taken[base + places[place] + unit] = 1
            sift_root(bounds, queue, held)
        chosen_offsets[text + 1] = count
    return chosen_offsets, chosen[:count], starts[:count], ends[:count], shares[:count]
