"""Leaving out the wording that a source puts around its texts, such as 阅读全文 or "Read more".

It makes short texts look more alike than any subject does, so they would be sorted by their source.
`Boilerplate` finds whole lines and sentences. This finds parts of them, and less surely.
"""

import math
import random
from collections.abc import Sequence
from itertools import chain

import numpy as np

from wenheng.core.arrays import Array
from wenheng.core.threads import map_threads
from wenheng.text.batch import chunks
from wenheng.text.strings import code_points, text_of

# A wording is found as overlapping runs of so many tokens: words, numbers and other characters.
_RUN = 4
# A run is repeated if it occurs this often, and this many times the root of the number of texts.
_LEAST_COUNT, _COUNT_PER_ROOT = 5, 0.25
# A run with less than this share of the count of its wording's commonest reaches into the text.
_LEAST_OF_PEAK = 0.5
# A bare phrase may be what the texts are about. The edge of a line counts as this many marks.
_LEAST_MARKS = 2
# A shorter phrase, such as (组图), outweighs no subject. An English word counts 2, and a mark half.
_LEAST_LENGTH = 3.5
# A text keeps its wording if less than this share of its words would be left.
_LEAST_REST = 0.25
_SAMPLED_CHARACTERS = 400_000
# Each text has one of these on either side, which is read as the edge of a line.
_END = "\0"
_IN_NUMBERS = list(b".,:-/")
_MIXER = np.uint64(0x9E3779B97F4A7C15)


def without_fixed_wording(texts: Sequence[str]) -> list[str]:
    """The texts without the phrases that many repeat at the edge of a line, or between marks.

    Numbers in them may differ. A text that is little else, such as a form letter, stays whole.
    """
    size = len(texts) * _SAMPLED_CHARACTERS // max(sum(map(len, texts)), _SAMPLED_CHARACTERS)
    sample = _Tokens(random.Random(0).sample(texts, size))
    least = max(_LEAST_COUNT, _COUNT_PER_ROOT * math.sqrt(size))
    runs, counts = _repeated(sample.runs, least)
    phrases = sample.phrases(runs, counts) if len(runs) else runs
    # A subject's stock phrases join in ever new ways, but a wording comes back whole.
    wordings, _ = _repeated(phrases[(phrases > 0) & (phrases != np.roll(phrases, 1))], least)
    if not len(wordings):
        return list(texts)

    def strip(chunk: list[str]) -> list[str]:
        tokens = _Tokens(chunk)
        return tokens.without(np.isin(tokens.phrases(runs, counts), wordings))

    return list(chain.from_iterable(map_threads(strip, chunks(texts))))


class _Tokens:
    """Some texts in a row, with a hash of the run that starts at each token."""

    def __init__(self, texts: Sequence[str]) -> None:
        parts = (f"{_END}{text.replace(_END, ' ').strip()}{_END}" for text in texts)
        self.codes = codes = code_points("".join(parts) + _RUN * _END)
        is_digit = (codes >= ord("0")) & (codes <= ord("9"))
        is_digit |= np.roll(is_digit, 1) & np.roll(is_digit, -1) & np.isin(codes, _IN_NUMBERS)
        is_letter = ((codes | 32) >= ord("a")) & ((codes | 32) <= ord("z"))
        is_space = codes == ord(" ")  # It goes with the token before it.
        goes_on = (is_digit[1:] & is_digit[:-1]) | (is_letter[1:] & is_letter[:-1]) | is_space[1:]
        self.starts = np.flatnonzero(np.r_[True, ~goes_on])
        mixed = np.where(is_space | (codes == ord("\n")), 0, codes).astype(np.uint64) * _MIXER
        self.hashes = hashes = np.add.reduceat(mixed * (mixed >> np.uint64(32)), self.starts)
        hashes[is_digit[self.starts]] = 1
        self.is_edge = hashes == 0
        self.runs = np.zeros_like(hashes)
        for step in range(_RUN):
            self.runs = self.runs * _MIXER + np.roll(hashes, -step)
        firsts = codes[self.starts]
        self.is_word = np.char.isalnum(firsts.view("U1"))
        kinds = [self.is_edge | is_digit[self.starts], is_letter[self.starts], self.is_word]
        self.lengths = np.select(kinds, [0, 2, 1], 0.5)
        self.text_numbers = (np.cumsum(firsts == ord(_END)) + 1) // 2

    def phrases(self, runs: Array, counts: Array) -> Array:
        """By token, a hash of the phrase that these sorted `runs` form around it, or 0."""
        places = runs.searchsorted(self.runs).clip(max=len(runs) - 1)
        in_one_text = self.text_numbers == np.roll(self.text_numbers, 1 - _RUN)
        counts = counts[places] * (in_one_text & (runs[places] == self.runs))
        peaks = _totals(np.maximum, counts, self._stretches(counts > 0))
        stretches = self._stretches(counts > _LEAST_OF_PEAK * peaks)
        marks = _totals(np.add, np.where(self.is_edge, _LEAST_MARKS, ~self.is_word), stretches)
        is_long = _totals(np.add, self.lengths, stretches) >= _LEAST_LENGTH
        found = (stretches > 0) & (marks >= _LEAST_MARKS) & is_long & ~self.is_edge
        return np.where(found, _totals(np.add, self.hashes, stretches), 0)

    def _stretches(self, starts_run: Array) -> Array:
        """Its text's number for each token in one of these runs, and 0 for the others."""
        covered = np.convolve(starts_run, np.ones(_RUN, bool))[: len(starts_run)]
        return np.where(covered, self.text_numbers, 0)

    def without(self, dropped: Array) -> list[str]:
        """Each text, with a space for each stretch of `dropped` tokens, if enough is left."""
        spare = _totals(np.add, self.is_word * (~dropped - _LEAST_REST), self.text_numbers)
        dropped = dropped & (spare >= 0)
        gone = np.repeat(dropped, np.diff(self.starts, append=len(self.codes)))
        codes = np.where(gone, ord(" "), self.codes)[~(gone & np.roll(gone, 1))]
        return list(map(str.strip, text_of(codes).split(_END)[1:-_RUN:2]))


def _repeated(hashes: Array, least: float) -> tuple[Array, Array]:
    distinct, counts = np.unique(hashes, return_counts=True)
    return distinct[counts >= least], counts[counts >= least]


def _totals(total: np.ufunc, values: Array, groups: Array) -> Array:
    """For each value, the total of the stretch around it over which `groups` does not change."""
    starts = np.flatnonzero(np.r_[True, groups[1:] != groups[:-1]])
    return np.repeat(total.reduceat(values, starts), np.diff(starts, append=len(values)))
