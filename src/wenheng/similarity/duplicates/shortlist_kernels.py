"""Each name's likeliest matches, found through its rarest features."""

from typing import NamedTuple

import numpy as np
from numpy import uintp

from wenheng.core.arrays import Array
from wenheng.core.jit import kernel, step

# A name's features are looked up, rarest first, until this many postings have been read. So the
# time is linear in the names, however many of them end in 有限公司.
MOST_POSTINGS = 20_000


class Lists(NamedTuple):
    """List i is `items[offsets[i]:offsets[i + 1]]`."""

    offsets: Array
    items: Array


class NameIndex(NamedTuple):
    names: Lists  # Each name's columns, rarest first.
    holders: Lists  # Each column's names, of those that can be found.
    weights: Array  # By column.
    number_weights: Array  # The same, but 0 for what is no number.
    norms: Array  # By name: what its shared weight is divided by, to rank it for the shortlist.


class Shortlists(NamedTuple):
    """A row for each query. A place that stays empty shares a weight of 0."""

    names: Array
    shared: Array
    shared_numbers: Array


@step
def insert(names: Array, scores: Array, name: int, score: float) -> None:
    """Put a name into a list that is sorted by falling score, in place of its last."""
    place = len(names) - 1
    while place > 0 and scores[place - 1] < score:
        names[place], scores[place] = names[place - 1], scores[place - 1]
        place -= 1
    names[place], scores[place] = name, score


@kernel
def fill_shortlists(index: NameIndex, queries: Array, found: Shortlists) -> None:
    """Rank by the features that were looked up, then add up all that the best names share."""
    (offsets, columns), (holder_offsets, holders) = index.names, index.holders
    tallies = np.zeros(len(index.norms), np.float64)
    touched = np.empty(len(index.norms), np.int64)
    in_query = np.zeros(len(index.weights), np.bool_)
    scores = np.empty(found.names.shape[1], np.float64)
    for number in range(len(queries)):
        own = columns[offsets[queries[number]] : offsets[queries[number] + 1]]
        count = read = 0
        for column in own:
            in_query[column] = True
            if read < MOST_POSTINGS:
                read += holder_offsets[column + 1] - holder_offsets[column]
                for name in holders[holder_offsets[column] : holder_offsets[column + 1]]:
                    if tallies[uintp(name)] == 0:
                        touched[count] = name
                        count += 1
                    tallies[uintp(name)] += index.weights[column]

        best = found.names[number]
        scores.fill(0.0)
        for name in touched[:count]:
            score = tallies[name] / index.norms[name]
            tallies[name] = 0.0
            if score > scores[-1]:
                insert(best, scores, name, score)

        for place in range(min(count, len(best))):
            for column in columns[offsets[best[place]] : offsets[best[place] + 1]]:
                if in_query[uintp(column)]:
                    found.shared[number, place] += index.weights[column]
                    found.shared_numbers[number, place] += index.number_weights[column]
        for column in own:
            in_query[column] = False
