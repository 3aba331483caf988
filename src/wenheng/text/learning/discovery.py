"""Choosing the words among the runs of pieces that recur.

A word holds together: wherever it is split, one side is seldom found without the other. And it is
free: no one neighbour stands beside most of its uses, as one does beside a fragment. The more that
a run looks like a phrase, the better it must hold together.
"""

from typing import NamedTuple

import numpy as np

from wenheng.core.arrays import Array, rows_of, span_indices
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
from wenheng.text.lexicon import Lexicon
from wenheng.text.strings import Strings

# By a run's form. Cohesion is its count over its rarer side's, with the doubt added to the latter,
# so that three uses out of three prove less than thirty out of thirty.
# Such as 网暴, 大模型, 低空经济, 注册制 and 跌破面值. The first three count its long words.
_CHARACTERS, _AFFIXED, _COMPOUND, _SUFFIXED, _PHRASE_LIKE = range(5)
_DOUBT = np.array([4, 12, 8, 5, 4])
_LEAST_COHESION = np.array([0.18, 0.18, 0.36, 0.04, 0.62])
# For the order of the words: at the same cohesion, some forms are more often mere phrases.
_TRUST = np.array([1.0, 1.0, 0.7, 1.0, 0.7])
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


class _Side(NamedTuple):
    """What stands at one end of the runs."""

    edge: Array  # by run: the roles of its own piece there
    roles: Array  # by use: those of the piece beside it
    keys: Array  # by use: equal for the same neighbour
    is_left: bool


def discover_words(sample: list[str], tokenize: Tokenize, built_in: Lexicon) -> dict[str, int]:
    """The words that `tokenize` lacks, as typed and best first, with their counts."""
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
    left = _Side(found.opening, clauses.roles[first - 1], clauses.keys[first - 1], True)
    # On the right a character is the neighbour, so that 色谱 and 色谱法 are one after 高效液相.
    following = clauses.typed[clauses.bounds[last + 1]].astype(np.int64)
    right = _Side(found.ending, clauses.roles[last + 1], following, False)
    is_free = _is_free(found, rows, left) & _is_free(found, rows, right)

    counts = np.bincount(rows, clauses.repeats[first]).astype(np.int64).tolist()
    uses = np.flatnonzero(is_free[rows])
    spelling = _usual_spelling(rows[uses], first[uses], last[uses], clauses)
    best_first = np.argsort(-_TRUST[found.form] * cohesion * np.log(found.uses), kind="stable")
    return {spelling[row]: counts[row] for row in best_first[is_free[best_first]].tolist()}


def _has(bits: Array, role: int) -> Array:
    found: Array = bits & role != 0
    return found


def _well_formed(runs: Runs, clauses: Clauses) -> _Candidates:
    """The runs that are new and could be words, with their forms, by the roles of their pieces."""
    first, last = runs.first[runs.examples], runs.last[runs.examples]
    start, end = clauses.bounds[first], clauses.bounds[last + 1]
    opening, ending = clauses.roles[first], clauses.roles[last]
    pieces, offsets = span_indices(first, last + 1)
    inside, size, length = clauses.roles[pieces], last + 1 - first, end - start
    held = np.bitwise_or.reduceat(inside, offsets[:-1])
    long_words = np.add.reduceat(_has(inside, roles.LONG), offsets[:-1], dtype=np.int64)
    has_word = long_words > 0
    is_new = (length > 1) & (length <= MOST_CHARACTERS) & ((size > 1) | _has(held, roles.GUESSED))

    # Several characters beside a word are most likely a word themselves: 新质|生产力.
    form = np.where(has_word & (size > 2), _COMPOUND, long_words)
    is_too_long = (form == _COMPOUND) & (length > _LONGEST_COMPOUND)
    is_suffixed = (size == 2) & _has(opening, roles.LONG) & _has(ending, roles.SUFFIX)
    form[is_suffixed] = _SUFFIXED

    opens, closes = _has(opening, roles.OPENS_PHRASE), _has(ending, roles.ENDS_PHRASE)
    is_amount = _has(opening, roles.NUMERAL) & (_has(opening, roles.LONG) | (length == 2))
    is_amount |= _has(ending, roles.NUMERAL)
    has_object = _has(opening, roles.VERB) & _has(ending, roles.LONG)  # 跌破面值
    has_predicate = _has(ending, roles.VERB | roles.ADJECTIVE) & ~_has(ending, roles.LONG)  # 压力大
    is_like_phrase = opens | closes | is_amount | _has(held, roles.GRAMMAR)
    is_like_phrase |= has_word & ~is_suffixed & (has_object | has_predicate)
    is_like_phrase |= has_word & ~is_suffixed & _has(held, roles.NUMERAL)
    form[is_like_phrase] = _PHRASE_LIKE

    is_phrase = has_word & (closes | _has(held, roles.OPENS_PHRASE))  # 过程中, 变得更好
    is_phrase |= (length == 2) & (opens | closes | is_amount)  # 不佳, 七元
    is_phrase |= (length == 3) & (closes | (opens & ~_has(opening, roles.SURNAME)))  # 这件事
    is_phrase |= (size == 3) & (clauses.keys[first] == clauses.keys[last])  # 说一说
    is_phrase |= _has(opening, roles.NUMERAL) & _has(ending, roles.UNIT)  # 两小时
    # A person's name goes on into no other word: 记者陈溯, 陈音江说.
    goes_on = (long_words > _has(held, roles.PERSON)) | _has(ending, roles.VERB)
    is_phrase |= _has(held, roles.PERSON | roles.GUESSED) & goes_on

    every = _Candidates(np.arange(len(first)), runs.counts, start, end, form, opening, ending)
    could_hold = runs.counts >= _LEAST_COHESION[form] * (runs.counts + _DOUBT[form])
    return every.where(is_new & ~is_too_long & ~is_phrase & could_hold)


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


def _is_free(found: _Candidates, rows: Array, side: _Side) -> Array:
    """Whether each run has a boundary on this side. `rows` gives the run of each use."""
    size = len(found.run)
    # All numbers are one neighbour, or 日电 and 亿元 would pass for words.
    same = grouped(np.where(_has(side.roles, roles.NUMERAL), 0, side.keys) * size + rows)
    owners, beside = rows[same.firsts], side.roles[same.firsts]
    # A mark binds to nothing, and nor does the title before a name.
    is_name = (found.form == _CHARACTERS) & _has(found.opening, roles.SURNAME | roles.GUESSED)
    is_title = side.is_left & is_name[owners] & _has(beside, roles.LONG)
    binds = (beside != roles.GRAMMAR) & ~is_title
    is_free = np.ones(size, np.bool_)
    is_free[owners[binds & (same.counts > _FRAGMENT_SHARE * found.uses[owners])]] = False

    is_affix = (found.form != _CHARACTERS) & ~_has(side.edge, roles.LONG)
    open_uses = np.bincount(rows, _has(side.roles, roles.GRAMMAR), size)
    is_free &= ~is_affix | (open_uses >= _LEAST_OPEN_SHARE * found.uses)
    return is_free


def _usual_spelling(rows: Array, first: Array, last: Array, clauses: Clauses) -> dict[int, str]:
    """By row, how most of its uses were typed."""
    starts, ends = clauses.bounds[first], clauses.bounds[last + 1]
    same = grouped(span_keys(clauses.typed, starts, ends))
    usual_last = same.firsts[np.argsort(same.counts, kind="stable")]
    typed = Strings.at(clauses.typed, starts[usual_last], ends[usual_last]).tolist()
    return dict(zip(rows[usual_last].tolist(), typed, strict=True))
