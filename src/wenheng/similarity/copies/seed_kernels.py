"""Seeds: short runs of letters whose exact recurrence tells where to try an alignment."""

from typing import NamedTuple

import numpy as np

from wenheng.core.arrays import Array
from wenheng.core.jit import int64, kernel, step
from wenheng.text.language.script import FIRST_WIDE
from wenheng.text.strings.span_kernels import GOLDEN

# Stands between texts and in place of what is left out. No match holds or crosses one.
SEPARATOR = 0
WIDE_WEIGHT = 2
SEED_WEIGHT = 12

# A seed's postings are its first few positions in each of the first texts that hold it. This keeps
# the work linear where a text repeats itself, or hundreds of texts repeat one another.
MOST_POSITIONS = 2
MOST_HOLDERS = 50

POSITION_BITS = 30
POSITION_MASK = (1 << POSITION_BITS) - 1
# The columns of a posting, and the value of HOLDER that ends a list of them.
HOLDER, POSITION = range(2)
END_OF_LIST = -1


class Seeding(NamedTuple):
    """For each position of the texts, where its seed occurs in the sources."""

    list_starts: Array  # Each position's first posting. The list at 0 is empty.
    postings: Array
    same_texts: bool  # Then no text is matched with itself.


@step
def weight(code: int) -> int:
    """An ideograph counts as two letters of an alphabet."""
    return int64(code != SEPARATOR) + int64(code >= FIRST_WIDE)


@kernel
def list_seeds(codes: Array, first: int, last: int, seeds: Array) -> int:
    """Write a seed for each run of `SEED_WEIGHT` that starts in a span; return how many there are.

    A seed has a hash in its high bits and a position in the low. A text too short for a run is one
    seed, so that it can still match an equal text.
    """
    count = 0
    for start in range(max(first, 1), last):
        value = total = int64(0)
        end = start
        while total < SEED_WEIGHT and codes[np.uintp(end)] != SEPARATOR:
            code = int64(codes[np.uintp(end)])
            value = (value + code) * GOLDEN
            total += weight(code)
            end += 1
        if total >= SEED_WEIGHT or (total > 0 and codes[start - 1] == SEPARATOR):
            seeds[count] = value & ~POSITION_MASK | start
            count += 1
    return count


@step
def seed_group_end(seeds: Array, start: int, key: int) -> int:
    while start < len(seeds) and seeds[start] >> POSITION_BITS == key:
        start += 1
    return start


@kernel
def join_seeds(
    seeds: Array, source_seeds: Array, source_owners: Array, seeding: Seeding, count: int
) -> int:
    """Merge two sorted lists of seeds into posting lists after the `count` postings so far.

    Returns the new count.
    """
    list_starts, postings, same_texts = seeding
    least_count = 2 if same_texts else 1
    start = source_end = int64(0)
    while start < len(seeds):
        key = seeds[start] >> POSITION_BITS
        end = seed_group_end(seeds, start, key)
        while source_end < len(source_seeds) and source_seeds[source_end] >> POSITION_BITS < key:
            source_end += 1
        source_start, source_end = source_end, seed_group_end(source_seeds, source_end, key)
        if source_end - source_start >= least_count:
            for seed in range(start, end):
                list_starts[seeds[seed] & POSITION_MASK] = count
            holders = listed = 0
            for seed in range(source_start, source_end):
                position = source_seeds[seed] & POSITION_MASK
                if source_owners[position] != postings[count - 1, HOLDER]:
                    holders, listed = holders + 1, 0
                if holders > MOST_HOLDERS:
                    break
                if listed < MOST_POSITIONS:
                    postings[count, HOLDER] = source_owners[position]
                    postings[count, POSITION] = position
                    count, listed = count + 1, listed + 1
            postings[count, HOLDER] = END_OF_LIST
            count += 1
        start = end
    return count
