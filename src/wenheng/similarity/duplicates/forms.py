"""A text's normal form: what is left without its layout and its credits.

Two texts are duplicates exactly if their forms agree. Working a form out takes Python, so
compiled filters first set aside the texts that can have no equal.
"""

from collections.abc import Iterable
from functools import cache
from itertools import compress, islice
from typing import NamedTuple

import numpy as np

from wenheng.core.arrays import Array
from wenheng.core.threads import map_threads
from wenheng.similarity.duplicates import credits, form_kernels, layout
from wenheng.similarity.duplicates.credits import LONG, MIDDLE
from wenheng.similarity.duplicates.form_kernels import NO_TERMS, RUN, RUN_BASE, WHOLE_BASE
from wenheng.text.batch import regrouped
from wenheng.text.language.script import VARIANT_WORDS
from wenheng.text.lexicon import lexicon
from wenheng.text.strings import Strings, code_points

# So many marks for each middle that few other runs fall on one.
_SPARE_BITS = 6
# A text is compared with only so many others of its words, which keeps the time linear.
_MOST_VARIANTS = 16


class Form(NamedTuple):
    marked: str
    dateline: frozenset[str]

    def agrees_with(self, other: "Form") -> bool:
        """Given the same words. A dateline may be cut short or left out, but not changed."""
        if not (self.dateline <= other.dateline or other.dateline <= self.dateline):
            return False
        return self.marked == other.marked or not layout.telling_pause(self.marked, other.marked)


def first_equals(texts: list[str]) -> Array:
    """For each text, the position of the first that it repeats; its own, if it has no terms."""
    first_copy: dict[str, int] = {}
    copies = np.fromiter(map(first_copy.setdefault, texts, range(len(texts))), np.int64, len(texts))
    is_open = ~_has_unique_middle(list(first_copy))
    positions = np.fromiter(first_copy.values(), np.int64, len(first_copy))[is_open]
    chunks = regrouped([list(compress(first_copy, is_open.tolist()))])
    bodies = [plain for chunk in chunks for plain in layout.plain_texts(chunk)]
    datelines: list[frozenset[str]] = [frozenset()] * len(bodies)
    for number in compress(range(len(bodies)), map(credits.has_cue, bodies)):
        if found := credits.find_credits(bodies[number]):
            bodies[number] = credits.cut_out(bodies[number], found)
            datelines[number] = frozenset(credits.dateline(found))
    hashes = _hashes(bodies, WHOLE_BASE, 1)

    firsts = np.arange(len(texts))
    kept: dict[str, dict[Form, int]] = {}
    for number in np.flatnonzero(_is_repeated(hashes, hashes) & (hashes != NO_TERMS)).tolist():
        form = Form(layout.without_idle_marks(bodies[number]), datelines[number])
        variants = kept.setdefault(layout.without_pauses(form.marked), {})
        form = next(filter(form.agrees_with, islice(variants, _MOST_VARIANTS)), form)
        firsts[positions[number]] = variants.setdefault(form, positions[number])
    is_empty = np.isin(copies, positions[hashes == NO_TERMS])
    return np.where(is_empty, np.arange(len(texts)), firsts[copies])


def _has_unique_middle(texts: list[str]) -> Array:
    """Which texts are long, with a run in their middle that occurs nowhere else."""
    is_unique = np.fromiter(map(len, texts), np.int64, len(texts)) >= LONG
    long_texts = compress(texts, is_unique.tolist())
    windows = [text[(len(text) - MIDDLE) // 2 : (len(text) + MIDDLE) // 2] for text in long_texts]
    if not windows:
        return is_unique
    middles = _hashes(windows, RUN_BASE, RUN)
    bits = len(middles).bit_length() + _SPARE_BITS
    marks = np.zeros(1 << bits, np.uint8)
    marks[middles.view(np.uint64) >> np.uint64(64 - bits)] = 1
    table = _hashed_characters()

    def runs_in(chunk: list[str]) -> Array:
        codes = code_points("".join(chunk))
        found = np.empty(len(codes), np.int64)
        return found[: form_kernels.find_marked_runs(codes, table, marks, 64 - bits, found)].copy()

    runs = _joined(map_threads(runs_in, regrouped([texts])))
    is_unique[is_unique] = ~_is_repeated(middles, runs) & (middles != NO_TERMS)
    return is_unique


@cache
def _hashed_characters() -> Array:
    """The lexicon's folding table, which also merges whatever `plain_texts` may respell."""
    table: Array = lexicon().table.copy()
    for variant, usual in VARIANT_WORDS.items():
        for old, new in zip(table[code_points(variant)], table[code_points(usual)], strict=True):
            if old != new:
                table[table == old] = new
    return table


def _hashes(texts: list[str], base: int, least: int) -> Array:
    table, hash_terms = _hashed_characters(), form_kernels.hash_terms
    chunks = map(Strings.of, regrouped([texts]))
    return _joined(hash_terms(chunk.codes, chunk.offsets, table, base, least) for chunk in chunks)


def _is_repeated(hashes: Array, seen: Array) -> Array:
    """Which hashes occur in `seen` a second time."""
    ordered = np.sort(seen)
    return np.isin(hashes, ordered[1:][ordered[1:] == ordered[:-1]])


def _joined(parts: Iterable[Array]) -> Array:
    return np.concatenate([np.zeros(0, np.int64), *parts])
