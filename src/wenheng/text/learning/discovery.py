"""Choosing the words among the runs of pieces that recur.

A word holds together: wherever it is split, one side is seldom found without the other. And it is
free: no one neighbour stands beside most of its uses, as one does beside a fragment.
"""

import numpy as np

from wenheng.core.arrays import Array, span_indices
from wenheng.text.batch import Texts
from wenheng.text.language import function_words, negations
from wenheng.text.learning.key_kernels import span_keys
from wenheng.text.learning.runs import (
    MOST_CHARACTERS,
    Clauses,
    Runs,
    Tokenize,
    distinct_clauses,
    grouped,
    recurring_runs,
)
from wenheng.text.learning.sample import sample_of
from wenheng.text.lexicon import Lexicon
from wenheng.text.lexicon.word_classes import WORD_CLASSES
from wenheng.text.pieces import SPACE_PIECE
from wenheng.text.strings import Strings

_GRAMMAR = frozenset(function_words.FUNCTION_CHARACTERS + negations.PLAIN_NEGATING_CHARACTERS)


def discover_words(texts: Texts, tokenize: Tokenize) -> dict[str, int]:
    """The words that `tokenize` lacks, as typed and best first, with their counts."""
    sample = sample_of(texts)
    if not sample:
        return {}
    built_in = tokenize([]).lexicon
    clauses = distinct_clauses(sample, tokenize)
    runs = recurring_runs(clauses)
    first, last = runs.first[runs.examples], runs.last[runs.examples]
    starts, ends = clauses.starts[first], clauses.starts[last] + clauses.lengths[last]
    is_new = (last > first) | (clauses.ids[first] < 0)
    chosen = np.flatnonzero(is_new & (ends - starts > 1) & (ends - starts <= MOST_CHARACTERS))
    if not len(chosen):
        return {}
    typed = Strings.at(clauses.typed, starts[chosen], ends[chosen])
    words = Strings(built_in.fold_codes(typed.codes), typed.offsets)
    share, lift = _cohesion(words, runs.counts[chosen], runs, len(clauses.keys), built_in)
    keep = np.flatnonzero((share > 0.3) & (lift > 5))
    chosen, share, spelled = chosen[keep], share[keep], typed.tolist(keep)
    uses = np.flatnonzero(np.isin(runs.run, chosen))
    owner = np.searchsorted(chosen, runs.run[uses])
    bound = np.maximum(
        _commonest(owner, runs.first[uses] - 1, clauses),
        _commonest(owner, runs.last[uses] + 1, clauses),
    )
    counts = np.bincount(owner, clauses.repeats[runs.first[uses]])
    found = {}
    for row in np.argsort(-share * np.log(runs.counts[chosen]), kind="stable"):
        ids = clauses.ids[first[chosen[row]] : last[chosen[row]] + 1]
        tags = [WORD_CLASSES[built_in.word_class[i]] for i in ids if i >= 0]
        long = (clauses.lengths[first[chosen[row]] : last[chosen[row]] + 1] > 1).sum()
        if bound[row] > 0.6 * runs.counts[chosen[row]] or _GRAMMAR.intersection(spelled[row]):
            continue
        if long > 1 and (len(spelled[row]) > 5 or any(t not in ("n", "vn", "ns") for t in tags)):
            continue
        found[spelled[row]] = int(counts[row])
    return found


def _cohesion(
    words: Strings, counts: Array, runs: Runs, total: int, built_in: Lexicon
) -> tuple[Array, Array]:
    starts, ends = words.offsets[:-1], words.offsets[1:]
    cuts, offsets = span_indices(starts + 1, ends)
    owner = np.repeat(np.arange(len(words)), words.lengths - 1)
    order = np.argsort(runs.keys)
    sides = []
    for start, end in ((starts[owner], cuts), (cuts, ends[owner])):
        keys = span_keys(words.codes, start.astype(np.int32), end.astype(np.int32))
        run = order.take(np.searchsorted(runs.keys, keys, sorter=order), mode="clip")
        sides.append(
            np.maximum(np.where(runs.keys[run] == keys, runs.counts[run], 0), counts[owner])
        )
    share = counts / np.maximum.reduceat(np.minimum(*sides), offsets[:-1])
    lift = np.log(counts * total / np.maximum.reduceat(sides[0] * sides[1], offsets[:-1]))
    return share, lift


def _commonest(owner: Array, neighbours: Array, clauses: Clauses) -> Array:
    same = grouped(clauses.keys[neighbours] * (len(owner) + 1) + owner)
    counts = np.where(clauses.kinds[neighbours[same.firsts]] < SPACE_PIECE, same.counts, 1)
    most = np.zeros(owner.max(initial=-1) + 1, np.int64)
    np.maximum.at(most, owner[same.firsts], counts)
    return most
