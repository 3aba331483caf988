"""Choosing the words among the runs of pieces that recur.

A word holds together: wherever it is split, one side is seldom found without the other. And it is
free: no one neighbour stands beside most of its uses, as one does beside a fragment. The more that
a run looks like a phrase, the better it must hold together.
"""

from typing import NamedTuple

import numpy as np

from wenheng.core.arrays import Array, rows_of, span_indices
from wenheng.text.batch import Texts
from wenheng.text.learning import roles
from wenheng.text.learning.key_kernels import span_keys
from wenheng.text.learning.routes import can_spell, sides_of
from wenheng.text.learning.runs import (
    MOST_CHARACTERS,
    Clauses,
    Runs,
    Tokenize,
    cut_into_clauses,
    grouped,
    recurring_runs,
)
from wenheng.text.learning.sample import sample_of
from wenheng.text.lexicon import Lexicon
from wenheng.text.strings import Strings

# By a run's form. Cohesion is its count over its rarer side's, with the doubt added to the latter,
# so that three uses out of three prove less than thirty out of thirty.
# Such as 网暴, 大模型, 低空经济, 注册制 and 跌破面值. The first three count its long words.
_CHARACTERS, _AFFIXED, _COMPOUND, _SUFFIXED, _PHRASE_LIKE = range(5)
_DOUBT = np.array([4, 12, 8, 5, 4])
_LEAST_COHESION = np.array([0.18, 0.18, 0.36, 0.04, 0.62])
# A longer one would hide words that people look for: 中华民族伟大复兴.
_LONGEST_COMPOUND = 6
# The log of how much likelier a word must be than its sides would be side by side.
_LEAST_LIFT = 4.0
# Too few words to tell how common a side is count as this many.
_LEAST_WORDS = 100_000
# A run is a fragment if one neighbour has more than this share of its uses.
_FRAGMENT_SHARE = 0.7
# An affix may belong to the next word, unless this share of uses has grammar or a mark beyond it.
_LEAST_OPEN_SHARE = 0.05


class _Candidates(NamedTuple):
    run: Array
    uses: Array
    start: Array  # the characters of one use
    end: Array
    form: Array
    opening: Array  # the roles of its first piece
    ending: Array

    def where(self, chosen: Array) -> "_Candidates":
        rows = np.flatnonzero(chosen)
        return _Candidates(*(column[rows] for column in self))


def discover_words(texts: Texts, tokenize: Tokenize, built_in: Lexicon) -> dict[str, int]:
    """The words that `tokenize` lacks, as typed and best first, with their counts."""
    sample = sample_of(texts)
    if not sample:
        return {}
    clauses = cut_into_clauses(sample, tokenize)
    runs = recurring_runs(clauses)
    found = _well_formed(runs, clauses)
    if not len(found.run):
        return {}
    cohesion = _cohesion(found, runs, clauses, built_in)
    holds = cohesion >= _LEAST_COHESION[found.form]
    found, cohesion = found.where(holds), cohesion[holds]

    rows = np.full(len(runs.keys), -1, np.int32)
    rows[found.run] = np.arange(len(found.run))
    rows = rows.take(runs.run)
    uses = np.flatnonzero(rows >= 0)
    rows, first, last = rows[uses], runs.first[uses], runs.last[uses]
    is_free = _is_free(found, found.opening, rows, first - 1, roles.LONG, clauses)
    is_free &= _is_free(found, found.ending, rows, last + 1, roles.VERB, clauses)

    counts = np.bincount(rows, clauses.repeats[first]).astype(np.int64).tolist()
    uses = np.flatnonzero(is_free[rows])
    spelling = _usual_spelling(rows[uses], first[uses], last[uses], clauses)
    best_first = np.argsort(-cohesion * np.log(found.uses), kind="stable")
    return {spelling[row]: counts[row] for row in best_first[is_free[best_first]].tolist()}


def _well_formed(runs: Runs, clauses: Clauses) -> _Candidates:
    """The runs that are new and could be words, by the roles of their pieces."""
    first, last = runs.first[runs.examples], runs.last[runs.examples]
    start, end = clauses.bounds[first], clauses.bounds[last + 1]
    opening, ending = clauses.roles[first], clauses.roles[last]
    pieces, offsets = span_indices(first, last + 1)
    inside = clauses.roles[pieces]
    held = np.bitwise_or.reduceat(inside, offsets[:-1])
    long_words = np.add.reduceat(inside & roles.LONG != 0, offsets[:-1], dtype=np.int64)

    def has(bits: Array, role: int) -> Array:
        found: Array = bits & role != 0
        return found

    # Several characters beside a word are most likely a word themselves: 新质|生产力.
    form = np.where((long_words == 1) & (last > first + 1), _COMPOUND, long_words)
    is_plain, is_joined, length = form == _CHARACTERS, last > first, end - start
    is_new = (length > 1) & (length <= MOST_CHARACTERS) & (is_joined | has(held, roles.GUESSED))
    bad_edge = has(opening, roles.OPENS_PHRASE) | has(ending, roles.ENDS_PHRASE)
    # A person's name ends where it ends: 王毅表示, 记者陈溯, 陈音江说.
    is_said = has(held, roles.PERSON | roles.GUESSED) & is_joined
    is_said &= (long_words > has(held, roles.PERSON)) | has(ending, roles.VERB)
    is_amount = has(opening, roles.NUMERAL) & (has(opening, roles.LONG) | (length == 2))
    is_amount |= has(ending, roles.NUMERAL)
    is_phrase = is_said | (~is_plain & (bad_edge | has(held, roles.OPENS_PHRASE)))
    is_phrase |= has(opening, roles.NUMERAL) & has(ending, roles.UNIT)
    is_phrase |= (form == _COMPOUND) & (length > _LONGEST_COMPOUND)
    is_phrase |= (bad_edge | is_amount) & (length == 2)
    is_like_phrase = bad_edge | is_amount | has(held, roles.GRAMMAR)
    # A verb and its object.
    is_suffixed = (last == first + 1) & has(opening, roles.LONG) & has(ending, roles.SUFFIX)
    is_like_phrase |= ~is_plain & has(opening, roles.VERB) & has(ending, roles.LONG)
    # A subject and what is said of it: 媒体称, 压力大.
    is_predicate = has(ending, roles.VERB | roles.ADJECTIVE) & ~has(ending, roles.LONG)
    is_like_phrase |= ~is_plain & ~is_suffixed & (is_predicate | has(held, roles.NUMERAL))
    form[is_suffixed] = _SUFFIXED
    form[is_like_phrase] = _PHRASE_LIKE
    every = _Candidates(np.arange(len(first)), runs.counts, start, end, form, opening, ending)
    could_hold = runs.counts >= _LEAST_COHESION[form] * (runs.counts + _DOUBT[form])
    return every.where(is_new & ~is_phrase & could_hold)


def _cohesion(found: _Candidates, runs: Runs, clauses: Clauses, built_in: Lexicon) -> Array:
    """At each run's weakest split; 0 if its sides would meet nearly as often by chance."""
    typed = Strings.at(clauses.typed, found.start, found.end)
    words = Strings(built_in.fold_codes(typed.codes), typed.offsets)
    starts, ends, offsets = sides_of(words)
    rows, sides = rows_of(offsets), span_keys(words.codes, starts, ends)
    # The runs come first, and so keep their numbers.
    side_runs = grouped(np.concatenate([runs.keys, sides])).numbers[len(runs.keys) :]
    side_counts = np.append(runs.counts, 0).take(side_runs, mode="clip").reshape(2, -1)
    left, right = np.maximum(side_counts, found.uses[rows])
    rarer = np.maximum.reduceat(np.minimum(left, right), offsets[:-1])
    by_chance = np.maximum.reduceat(left * right, offsets[:-1])
    by_chance /= max(np.count_nonzero(clauses.repeats), _LEAST_WORDS)
    is_lifted = np.log(found.uses / by_chance) > _LEAST_LIFT
    is_lifted &= can_spell(built_in, words)
    cohesion: Array = is_lifted * found.uses / (rarer + _DOUBT[found.form])
    return cohesion


def _is_free(
    found: _Candidates,
    edge: Array,
    rows: Array,
    neighbours: Array,
    beside_name: int,
    clauses: Clauses,
) -> Array:
    """Whether each run has a boundary on one side, given its piece there and its neighbours."""
    beside, size = clauses.roles[neighbours], len(found.run)
    # All numbers are one neighbour, or 日电 and 亿元 would pass for words.
    keys = np.where(beside & roles.NUMERAL, 0, clauses.keys[neighbours])
    same = grouped(keys * size + rows)
    owners, kinds = rows[same.firsts], beside[same.firsts]
    # Marks bind to nothing, and nor does the title that a name always comes with.
    is_name = (found.form == _CHARACTERS) & (found.opening & (roles.SURNAME | roles.GUESSED) != 0)
    binds = (kinds != roles.GRAMMAR) & ~(
        is_name[owners] & (kinds & roles.LONG != 0) & (kinds & beside_name != 0)
    )
    is_free = np.ones(size, np.bool_)
    is_free[owners[binds & (same.counts > _FRAGMENT_SHARE * found.uses[owners])]] = False

    is_affix = (found.form != _CHARACTERS) & (edge & roles.LONG == 0)
    open_uses = np.bincount(rows, beside & roles.GRAMMAR != 0, size)
    is_free &= ~is_affix | (open_uses >= _LEAST_OPEN_SHARE * found.uses)
    return is_free


def _usual_spelling(rows: Array, first: Array, last: Array, clauses: Clauses) -> dict[int, str]:
    """By row, how most of its uses were typed."""
    starts, ends = clauses.bounds[first], clauses.bounds[last + 1]
    same = grouped(span_keys(clauses.typed, starts, ends))
    usual_last = same.firsts[np.argsort(same.counts, kind="stable")]
    typed = Strings.at(clauses.typed, starts[usual_last], ends[usual_last]).tolist()
    return dict(zip(rows[usual_last].tolist(), typed, strict=True))
