"""A text's normal form: what is left without its layout and its credits.

Two texts are duplicates exactly if their forms agree. Forms that agree have the same key, so a
form is worked out only where a key repeats, and no text is ever compared with all the others.
"""

import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import chain, compress
from typing import NamedTuple

import numpy as np

from wenheng.core.arrays import Array
from wenheng.core.threads import map_threads
from wenheng.similarity.blocks import sort_in_steps, steps
from wenheng.similarity.distinct import collapse
from wenheng.similarity.duplicates import credits, form_kernels, layout
from wenheng.similarity.duplicates.credits import LONG, MIDDLE, Credits
from wenheng.similarity.duplicates.form_kernels import NO_TERMS, RUN, RUN_BASE, WHOLE_BASE, Cues
from wenheng.text.batch import CHUNK_ROWS, regrouped
from wenheng.text.language.credits import CUES
from wenheng.text.language.script import VARIANT_WORDS
from wenheng.text.lexicon import lexicon
from wenheng.text.strings import Strings, code_points

# So many marks for each middle that few other runs fall on one.
_SPARE_BITS = 6
_SEARCHED_AT_A_TIME = 1 << 20
# A text is compared with only so many others of its words, which keeps the time linear.
_MOST_VARIANTS = 16
_UNDATED: frozenset[str] = frozenset()


class Form(NamedTuple):
    marked: str
    dateline: frozenset[str]

    def agrees_with(self, other: "Form") -> bool:
        """Given the same words. A dateline may be cut short or left out, but not changed."""
        if not (self.dateline <= other.dateline or other.dateline <= self.dateline):
            return False
        return self.marked == other.marked or not layout.telling_pause(self.marked, other.marked)

    def filled_from(self, other: "Form") -> "Form":
        """With the fuller punctuation and dateline of two forms that agree."""
        marked = max(self.marked, other.marked, key=layout.typed_pauses)
        return Form(marked, self.dateline | other.dateline)


@dataclass(slots=True)
class _Group:
    position: int
    kept: Form
    fullest: Form


class KeptForms:
    """The forms of the texts that stay, so far.

    A text must also agree with what was dropped for the kept one. Otherwise a text with no dateline
    would stand for two from different places.
    """

    def __init__(self) -> None:
        self._firsts: dict[Form, int] = {}
        self._by_words: dict[str, list[_Group]] = {}

    def first_equal(self, form: Form, position: int) -> int:
        """The position of the first kept text that agrees. If there is none, this one is kept."""
        if form not in self._firsts:
            self._firsts[form] = self._place(form, position)
        return self._firsts[form]

    def _place(self, form: Form, position: int) -> int:
        groups = self._by_words.setdefault(layout.without_pauses(form.marked), [])
        for group in groups:
            if form.agrees_with(group.kept) and form.agrees_with(group.fullest):
                group.fullest = group.fullest.filled_from(form)
                return group.position
        if len(groups) < _MOST_VARIANTS:
            groups.append(_Group(position, form, form))
        return position


def first_equals(texts: list[str]) -> Array:
    """For each text, the position of the first that it repeats; its own, if it has no terms."""
    firsts = np.arange(len(texts))
    is_open = np.fromiter(map(len, texts), np.int64, len(texts)) < LONG
    if len(long := np.flatnonzero(~is_open)):
        distinct, places, row_of = collapse([texts[position] for position in long.tolist()])
        firsts[long] = long[places][row_of]
        is_open[long[places]] = ~_has_unique_middle(distinct, _chosen(texts, is_open))

    positions, keys = np.flatnonzero(is_open), form_keys(_chosen(texts, is_open))
    repeated = positions[_is_repeated(keys, keys) & (keys != NO_TERMS)]
    distinct, places, row_of = collapse([texts[position] for position in repeated.tolist()])
    originals = map(KeptForms().first_equal, forms_of(distinct), repeated[places].tolist())
    firsts[repeated] = np.fromiter(originals, np.int64)[row_of]

    is_empty = np.zeros(len(texts), bool)
    is_empty[positions] = keys == NO_TERMS
    return np.where(is_empty[firsts], np.arange(len(texts)), firsts[firsts])


def form_keys(texts: list[str]) -> Array:
    """An int64 that duplicates share: a hash of the terms outside the credits, or NO_TERMS."""
    return _joined(map(_keys, _chunks(texts)))


def _keys(chunk: list[str]) -> Array:
    """Layout changes no key, so only a text that may have credits is taken out of the arrays."""
    typed = Strings.of(chunk)
    folded = Strings(layout.folding().take(typed.codes), typed.offsets)
    keys = _hashes(folded, WHOLE_BASE, 1)
    cued = np.flatnonzero(form_kernels.find_cued(folded.codes, folded.offsets, _cues()))
    if len(cued):
        distinct, _, row_of = collapse([chunk[number] for number in cued.tolist()])
        keys[cued] = _hashes(Strings.of(_bodies(distinct)[0]), WHOLE_BASE, 1)[row_of]
    return keys


def forms_of(texts: list[str]) -> Iterator[Form]:
    for bodies, found in map(_bodies, _chunks(texts)):
        for number, body in enumerate(bodies):
            dateline = frozenset(credits.dateline(found[number])) if number in found else _UNDATED
            yield Form(layout.without_idle_marks(body), dateline)


def _bodies(chunk: list[str]) -> tuple[list[str], dict[int, Credits]]:
    """The plain texts without their credits, and the credits of those that have any."""
    bodies, found = layout.plain_texts(chunk), {}
    for number in compress(range(len(bodies)), map(credits.has_cue, bodies)):
        if own := credits.find_credits(bodies[number]):
            bodies[number], found[number] = credits.cut_out(bodies[number], own), own
    return bodies, found


def _has_unique_middle(long: list[str], short: list[str]) -> Array:
    """Which of the long texts have a run in their middle that occurs nowhere else."""
    windows = [text[(len(text) - MIDDLE) // 2 : (len(text) + MIDDLE) // 2] for text in long]
    middles = _joined(_hashes(Strings.of(chunk), RUN_BASE, RUN) for chunk in _chunks(windows))
    bits = len(middles).bit_length() + _SPARE_BITS
    marks = np.zeros(1 << bits, np.uint8)
    marks[middles.view(np.uint64) >> np.uint64(64 - bits)] = 1
    table = _hashed_characters()

    def runs_in(chunk: list[str]) -> Array:
        codes = code_points("".join(chunk))
        found = np.empty(len(codes), np.int64)
        return found[: form_kernels.find_marked_runs(codes, table, marks, 64 - bits, found)].copy()

    runs = _joined(map_threads(runs_in, chain(_chunks(long), _chunks(short))))
    is_unique: Array = ~_is_repeated(middles, runs) & (middles != NO_TERMS)
    return is_unique


@cache
def _cues() -> Cues:
    """An invisible character may stand inside a cue."""
    cues = sorted({*CUES, layout.INVISIBLE})
    first_with = np.zeros(sys.maxunicode + 1, np.int16)
    for number, cue in reversed(list(enumerate(cues, 1))):
        first_with[ord(cue[0])] = number
    strings = Strings.of(cues)
    return Cues(strings.codes, strings.offsets, first_with)


@cache
def _hashed_characters() -> Array:
    """The lexicon's folding table, which also merges whatever `plain_texts` may respell."""
    table: Array = lexicon().table.copy()
    for variant, usual in VARIANT_WORDS.items():
        for old, new in zip(table[code_points(variant)], table[code_points(usual)], strict=True):
            if old != new:
                table[table == old] = new
    return table


def _hashes(strings: Strings, base: int, least: int) -> Array:
    return form_kernels.hash_terms(
        strings.codes, strings.offsets, _hashed_characters(), base, least
    )


def _is_repeated(hashes: Array, seen: Array) -> Array:
    """Which hashes occur in `seen` a second time."""
    ordered = sort_in_steps(seen.copy())
    repeated = ordered[1:][ordered[1:] == ordered[:-1]]
    if not len(repeated):
        return np.zeros(len(hashes), bool)
    parts = (hashes[part] for part in steps(len(hashes), _SEARCHED_AT_A_TIME))
    nearest = _joined(repeated.take(repeated.searchsorted(part), mode="clip") for part in parts)
    is_repeated: Array = hashes == nearest
    return is_repeated


def _chunks(texts: list[str]) -> Iterator[list[str]]:
    return regrouped(texts[part] for part in steps(len(texts), CHUNK_ROWS))


def _chosen(texts: list[str], is_chosen: Array) -> list[str]:
    return texts if is_chosen.all() else list(compress(texts, is_chosen.tolist()))


def _joined(parts: Iterable[Array]) -> Array:
    return np.concatenate([np.zeros(0, np.int64), *parts])
