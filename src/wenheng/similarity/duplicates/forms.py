"""A text's normal form: what is left without its layout and its credits.

Two texts are duplicates exactly if their forms are equal. Working a form out takes Python, so
compiled filters first set aside the texts that can have no equal.
"""

from collections.abc import Iterable
from functools import cache
from itertools import compress

import numpy as np

from wenheng.core.arrays import Array
from wenheng.core.threads import map_threads
from wenheng.similarity.duplicates.credits import LONG, MIDDLE, has_cue, without_credits
from wenheng.similarity.duplicates.form_kernels import (
    NO_TERMS,
    RUN,
    RUN_BASE,
    WHOLE_BASE,
    find_marked_runs,
    hash_terms,
)
from wenheng.similarity.duplicates.layout import plain_texts, without_idle_marks
from wenheng.text.batch import regrouped
from wenheng.text.language.script import VARIANT_WORDS
from wenheng.text.lexicon import lexicon
from wenheng.text.strings import Strings, code_points

# So many marks for each middle that few other runs fall on one.
_SPARE_BITS = 6


def first_equals(texts: list[str]) -> Array:
    """For each text, the position of the first with its form; its own, if it has no terms."""
    first_copy: dict[str, int] = {}
    copies = np.fromiter(map(first_copy.setdefault, texts, range(len(texts))), np.int64, len(texts))
    is_open = ~_has_unique_middle(list(first_copy))
    positions = np.fromiter(first_copy.values(), np.int64, len(first_copy))[is_open]
    bodies = [
        without_credits(plain) if has_cue(plain) else plain
        for chunk in regrouped([list(compress(first_copy, is_open.tolist()))])
        for plain in plain_texts(chunk)
    ]
    hashes = _hashes(bodies, WHOLE_BASE, 1)

    firsts = np.arange(len(texts))
    first_form: dict[str, int] = {}
    for number in np.flatnonzero(_is_repeated(hashes, hashes) & (hashes != NO_TERMS)).tolist():
        position = positions[number]
        firsts[position] = first_form.setdefault(without_idle_marks(bodies[number]), position)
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
        return found[: find_marked_runs(codes, table, marks, 64 - bits, found)].copy()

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
    table = _hashed_characters()
    chunks = map(Strings.of, regrouped([texts]))
    return _joined(hash_terms(chunk.codes, chunk.offsets, table, base, least) for chunk in chunks)


def _is_repeated(hashes: Array, seen: Array) -> Array:
    """Which hashes occur in `seen` a second time."""
    ordered = np.sort(seen)
    return np.isin(hashes, ordered[1:][ordered[1:] == ordered[:-1]])


def _joined(parts: Iterable[Array]) -> Array:
    return np.concatenate([np.zeros(0, np.int64), *parts])
