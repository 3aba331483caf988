"""Seeds: short runs of letters whose exact recurrence tells where to try an alignment."""

import numpy as np

from wenheng.core.arrays import Array
from wenheng.core.jit import int64, kernel, step
from wenheng.text.language.script import FIRST_WIDE
from wenheng.text.strings.span_kernels import GOLDEN

# Stands between texts and in place of what is left out. No match holds or crosses one.
WALL = 0
WIDE_WEIGHT = 2
SEED_WEIGHT = 12

# A seed leads to its first few places in each of the first texts that hold it. This is what keeps
# the work linear where a text repeats itself, or hundreds of texts repeat one another.
MOST_PLACES = 2
MOST_HOLDERS = 50

POSITION_BITS = 30
POSITION_MASK = (1 << POSITION_BITS) - 1
# The columns of a lead, and the holder that ends a list of them.
HOLDER, PLACE = range(2)
END_OF_LEADS = -1


@step
def weight(code: int) -> int:
    """How much a letter says: an ideograph counts as two letters of an alphabet."""
    return int64(code != WALL) + int64(code >= FIRST_WIDE)


@kernel
def list_seeds(codes: Array) -> Array:
    """A hash above a position, for the run of `SEED_WEIGHT` that starts at each letter.

    A text too short for that is one seed, so that it can still meet its equal.
    """
    seeds = np.empty(len(codes), np.int64)
    count = 0
    for start in range(1, len(codes)):
        value = total = int64(0)
        end = start
        while total < SEED_WEIGHT and codes[np.uintp(end)] != WALL:
            code = int64(codes[np.uintp(end)])
            value = (value + code) * GOLDEN
            total += weight(code)
            end += 1
        if total >= SEED_WEIGHT or (total > 0 and codes[start - 1] == WALL):
            seeds[count] = value & ~POSITION_MASK | start
            count += 1
    return seeds[:count]


@step
def seed_group_end(seeds: Array, start: int, key: int) -> int:
    while start < len(seeds) and seeds[start] >> POSITION_BITS == key:
        start += 1
    return start


@kernel
def join_seeds(
    seeds: Array, size: int, source_seeds: Array, source_owners: Array, least_places: int
) -> tuple[Array, Array]:
    """Merge two sorted lists of seeds into the leads that each of `size` positions should follow.

    Returns the first lead of each position, and the leads. Lead 0 is an empty list. A seed needs
    `least_places` among the sources: two where they are the texts themselves.
    """
    first_leads = np.zeros(size, np.int32)
    leads = np.empty((2 * len(source_seeds) + 1, 2), np.int32)
    leads[0, HOLDER] = END_OF_LEADS
    count = 1
    start = source_end = int64(0)
    while start < len(seeds):
        key = seeds[start] >> POSITION_BITS
        end = seed_group_end(seeds, start, key)
        while source_end < len(source_seeds) and source_seeds[source_end] >> POSITION_BITS < key:
            source_end += 1
        source_start, source_end = source_end, seed_group_end(source_seeds, source_end, key)
        if source_end - source_start >= least_places:
            for seed in range(start, end):
                first_leads[seeds[seed] & POSITION_MASK] = count
            holders = places = 0
            for seed in range(source_start, source_end):
                place = source_seeds[seed] & POSITION_MASK
                if source_owners[place] != leads[count - 1, HOLDER]:
                    holders, places = holders + 1, 0
                if holders > MOST_HOLDERS:
                    break
                if places < MOST_PLACES:
                    leads[count, HOLDER], leads[count, PLACE] = source_owners[place], place
                    count, places = count + 1, places + 1
            leads[count, HOLDER] = END_OF_LEADS
            count += 1
        start = end
    return first_leads, leads[:count]
