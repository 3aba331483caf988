"""Counting the runs of adjacent Han pieces that recur."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from wenheng.core.arrays import Array
from wenheng.core.threads import map_threads
from wenheng.text.batch import regrouped
from wenheng.text.learning.key_kernels import RADIX, number_keys, span_keys
from wenheng.text.pieces import HAN_WORD
from wenheng.text.tokens import Tokens

LEAST_COUNT = 3
MOST_PIECES = 6
MOST_CHARACTERS = 8
_POWERS = np.array([pow(RADIX, n, 1 << 64) for n in range(MOST_CHARACTERS + 1)], np.uint64)
_ENDS_CLAUSE = np.zeros(1 << 16, np.bool_)
_ENDS_CLAUSE[list(map(ord, "\n,.;!?。"))] = True

Tokenize = Callable[[list[str]], Tokens]


class Groups(NamedTuple):
    """Equal keys, numbered in order of appearance."""

    numbers: Array  # by key
    firsts: Array  # by number: where it first stands
    counts: Array  # by number


def grouped(keys: Array) -> Groups:
    numbers, firsts, counts = (np.empty(len(keys), np.int32) for _ in range(3))
    slots = np.zeros(1 << (len(keys) * 3 // 2).bit_length(), np.int32)
    size = number_keys(keys, slots, numbers, firsts, counts)
    return Groups(numbers, firsts[:size], counts[:size])


class Clauses(NamedTuple):
    """Each distinct clause once, so that a repost or a slogan is evidence only once."""

    typed: Array  # by character, of all the texts
    starts: Array  # by piece, as are the rest
    lengths: Array
    keys: Array
    ids: Array  # in the lexicon, or -1
    kinds: Array
    repeats: Array  # how often its clause occurs


def distinct_clauses(texts: list[str], tokenize: Tokenize) -> Clauses:
    parts = list(map_threads(partial(_clauses, tokenize), regrouped([texts])))
    typed, lengths, keys, ids, kinds, clause_keys, sizes = map(
        np.concatenate, zip(*parts, strict=True)
    )
    same = grouped(clause_keys)
    repeats = np.zeros(len(sizes), np.int32)
    repeats[same.firsts] = same.counts
    repeats = np.repeat(repeats, sizes)
    starts = np.cumsum(lengths, dtype=np.int32) - lengths
    kept = repeats > 0
    return Clauses(typed, *(a[kept] for a in (starts, lengths, keys, ids, kinds, repeats)))


def _clauses(tokenize: Tokenize, chunk: list[str]) -> tuple[Array, ...]:
    tokens = tokenize(["\n".join([*chunk, ""])])
    folded, bounds = tokens.folded, tokens.bounds
    ends = np.flatnonzero(_ENDS_CLAUSE.take(folded.take(bounds[1:] - 1), mode="clip")) + 1
    sizes = np.diff(ends, prepend=0)
    return (
        tokens.typed,
        np.diff(bounds),
        span_keys(folded, bounds[:-1], bounds[1:]),
        np.where((tokens.ids >= 0) & (tokens.ids < tokens.lexicon.size), tokens.ids, -1),
        tokens.kinds,
        span_keys(folded, bounds[ends - sizes], bounds[ends] - 1),
        sizes,
    )


class Runs(NamedTuple):
    """The strings that recur as one or more whole pieces, and their uses."""

    keys: Array  # by run
    counts: Array
    examples: Array  # one of its uses
    run: Array  # by use
    first: Array  # its first piece
    last: Array


def recurring_runs(clauses: Clauses) -> Runs:
    """Lengthen the runs a piece at a time. Only one that recurs can start a longer one."""
    is_han = clauses.kinds == HAN_WORD
    first = np.flatnonzero(is_han).astype(np.int32)
    keys = clauses.keys[first]
    levels, size = [], 0
    for more in range(MOST_PIECES):
        same = grouped(keys)
        recurs = same.counts >= LEAST_COUNT
        kept = np.flatnonzero(recurs.take(same.numbers))
        numbers = (np.cumsum(recurs, dtype=np.int32) + np.int32(size - 1)).take(same.numbers[kept])
        first = first[kept]
        levels.append((keys[same.firsts[recurs]], numbers, first, first + np.int32(more)))
        size += len(levels[-1][0])

        # The next piece must end a recurring run of this many pieces too.
        goes_on = np.flatnonzero(first[1:] == first[:-1] + 1)
        first, kept = first[goes_on], kept[goes_on]
        added = clauses.lengths.take(first + (more + 1))
        keys = keys[kept] * _POWERS.view(np.int64).take(added, mode="clip")
        keys += clauses.keys.take(first + (more + 1))
        if not len(keys):
            break

    keys, run, first, last = map(np.concatenate, zip(*levels, strict=True))
    same = grouped(keys)  # A string may be cut in several ways.
    run = same.numbers.take(run)
    examples = np.empty(len(same.firsts), np.int64)
    examples[run[::-1]] = np.arange(len(run))[::-1]
    return Runs(keys[same.firsts], np.bincount(run), examples, run, first, last)
