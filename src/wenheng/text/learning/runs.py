"""Counting the runs of adjacent Han pieces that recur."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from wenheng.core.arrays import Array
from wenheng.core.threads import map_threads
from wenheng.text.batch import regrouped
from wenheng.text.learning.key_kernels import COUNT, FIRST, RADIX, number_keys, span_keys
from wenheng.text.learning.roles import GRAMMAR, LONG, NUMERAL, PART, roles_of
from wenheng.text.pieces import HAN_WORD, NUMBER, SPACE_PIECE
from wenheng.text.tokens import Tokens

LEAST_COUNT = 3
MOST_PIECES = 6
MOST_CHARACTERS = 8
MOST_LONG_WORDS = 2

_POWERS = np.array([pow(RADIX, n, 1 << 64) for n in range(MOST_CHARACTERS + 1)], np.uint64)
_ENDS_CLAUSE = np.zeros(1 << 16, np.bool_)
_ENDS_CLAUSE[list(map(ord, "\n,.;!?。"))] = True
_ROLE_OF_KIND = np.zeros(256, np.uint16)
_ROLE_OF_KIND[NUMBER], _ROLE_OF_KIND[SPACE_PIECE:] = NUMERAL, GRAMMAR
_FIRST_SLOTS = 1 << 17

Tokenize = Callable[[list[str]], Tokens]


class Groups(NamedTuple):
    """Equal keys, numbered in order of appearance."""

    numbers: Array  # by key
    firsts: Array  # by number: where it first stands
    counts: Array  # by number


def grouped(keys: Array) -> Groups:
    numbers, found = np.empty(len(keys), np.int32), np.empty((len(keys) + 1, 3), np.int64)
    found[0] = done = 0
    size = min(4 << len(keys).bit_length(), _FIRST_SLOTS)
    while done < len(keys):
        done = number_keys(keys, numbers, np.zeros(size, np.int32), found, done)
        size *= 4
    found = found[1 : found[0, COUNT] + 1]
    return Groups(numbers, found[:, FIRST].copy(), found[:, COUNT].copy())


class Clauses(NamedTuple):
    """The pieces of all the texts. The last is a line break."""

    typed: Array  # by character
    bounds: Array  # piece p is characters `bounds[p]:bounds[p + 1]`
    keys: Array
    roles: Array
    repeats: Array  # how often its clause occurs, in the first of them; 0 in the others


def cut_into_clauses(texts: list[str], tokenize: Tokenize) -> Clauses:
    """A repost, a footer or a slogan repeats whole clauses, and should be evidence only once."""
    parts = list(map_threads(partial(_cut_chunk, tokenize), regrouped([texts])))
    typed, lengths, keys, roles, clause_keys, sizes = map(np.concatenate, zip(*parts, strict=True))
    same = grouped(clause_keys)
    repeats = np.zeros(len(sizes), np.int32)
    repeats[same.firsts] = same.counts
    bounds = np.zeros(len(lengths) + 1, np.int32)
    np.cumsum(lengths, out=bounds[1:])
    return Clauses(typed, bounds, keys, roles, np.repeat(repeats, sizes))


def _cut_chunk(tokenize: Tokenize, chunk: list[str]) -> tuple[Array, ...]:
    tokens = tokenize(["\n".join([*chunk, ""])])
    folded, bounds, kinds = tokens.folded, tokens.bounds, tokens.kinds
    ends = np.flatnonzero(_ENDS_CLAUSE.take(folded.take(bounds[1:] - 1), mode="clip")) + 1
    starts = np.append(0, ends[:-1])
    han_roles = roles_of(tokens.lexicon).take(tokens.ids, mode="clip")
    return (
        tokens.typed,
        bounds[1:] - bounds[:-1],
        span_keys(folded, bounds[:-1], bounds[1:]),
        han_roles * (kinds == HAN_WORD) | _ROLE_OF_KIND.take(kinds),
        span_keys(folded, bounds[starts], bounds[ends] - 1),
        ends - starts,
    )


class Runs(NamedTuple):
    """The strings that recur as one or more whole pieces, and their uses."""

    keys: Array  # by run
    counts: Array
    examples: Array  # a use of it, cut in the fewest pieces
    run: Array  # by use
    first: Array  # its first piece
    last: Array


def recurring_runs(clauses: Clauses) -> Runs:
    """Lengthen the runs a piece at a time. Only where two that recur overlap can a longer one."""
    bounds, roles = clauses.bounds, clauses.roles
    first = np.flatnonzero((roles & PART != 0) & (clauses.repeats != 0)).astype(np.int32)
    keys, long_words = clauses.keys.take(first), (roles.take(first) & LONG != 0).view(np.int8)
    levels, run_count, use_count = [], 0, 0
    for more in range(MOST_PIECES):
        same = grouped(keys)
        recurs = same.counts >= LEAST_COUNT
        is_kept = recurs.take(same.numbers)
        kept = np.flatnonzero(is_kept)
        first, firsts = first.take(kept), same.firsts[recurs]
        renumbered = np.cumsum(recurs, dtype=np.int32) + np.int32(run_count - 1)
        run = renumbered.take(same.numbers.take(kept))
        examples = use_count + np.searchsorted(kept, firsts)
        levels.append((keys[firsts], same.counts[recurs], examples, run, first, first + more))
        run_count, use_count = run_count + len(firsts), use_count + len(kept)

        goes_on = np.flatnonzero(first[1:] == first[:-1] + 1)
        if not len(goes_on):
            break
        first, kept = first.take(goes_on), kept.take(goes_on)
        added = first + (more + 1)
        long_words = long_words.take(kept) + (roles.take(added) & LONG != 0)
        powers = _POWERS.view(np.int64).take(
            bounds[1:].take(added) - bounds.take(added), mode="clip"
        )
        keys = keys.take(kept) * powers + clauses.keys.take(added)
        if more + 2 > MOST_LONG_WORDS:
            fits = np.flatnonzero(long_words <= MOST_LONG_WORDS)
            first, keys, long_words = first[fits], keys[fits], long_words[fits]

    keys, counts, examples, run, first, last = map(np.concatenate, zip(*levels, strict=True))
    same = grouped(keys)  # A string may be cut in several ways.
    counts = np.bincount(same.numbers, counts)
    return Runs(
        keys[same.firsts], counts, examples[same.firsts], same.numbers.take(run), first, last
    )
