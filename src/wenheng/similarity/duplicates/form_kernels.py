"""Hashes of a text's terms, which layout does not change, and a scan for the cues of credits.

Both only choose the texts whose normal forms are worth working out: a collision costs time,
and never drops a text.
"""

from typing import NamedTuple

import numpy as np
from numpy import uintp

from wenheng.core.arrays import Array
from wenheng.core.jit import int64, kernel, pick, step
from wenheng.text.characters import CLASS_SHIFT, TERM_CHARACTERS

NO_TERMS = 0
# With an odd base every character counts. With this even one, each is shifted out after RUN more.
WHOLE_BASE = 0x100000001B3
RUN_BASE = 4
RUN = 32
MIXER = 0x2545F4914F6CDD1D


class Cues(NamedTuple):
    """Strings to look for, sorted, so that those with one first character are adjacent."""

    codes: Array
    offsets: Array
    first_with: Array  # By code point: one more than the first cue that starts with it, or 0.


@step
def is_term(entry: int) -> bool:
    return entry >> CLASS_SHIFT & TERM_CHARACTERS != 0


@step
def extended(value: int, base: int, entry: int) -> int:
    mixed = entry * MIXER
    return pick(is_term(entry), value * base + (mixed ^ mixed >> 29), value)


@kernel
def hash_terms(codes: Array, offsets: Array, table: Array, base: int, least: int) -> Array:
    """Each text's hash, or NO_TERMS if fewer than `least` of its characters count."""
    hashes = np.empty(len(offsets) - 1, np.int64)
    for text in range(len(hashes)):
        value = count = 0
        for place in range(uintp(offsets[text]), uintp(offsets[text + 1])):
            entry = int64(table[codes[place]])
            value = extended(value, base, entry)
            count += is_term(entry)
        hashes[text] = value if count >= least else NO_TERMS
    return hashes


@step
def has_cue_at(codes: Array, place: int, end: int, cues: Cues) -> bool:
    for cue in range(cues.first_with[codes[place]] - 1, len(cues.offsets) - 1):
        start, size = cues.offsets[cue], cues.offsets[cue + 1] - cues.offsets[cue]
        same = 0
        while same < min(size, end - place) and codes[place + same] == cues.codes[start + same]:
            same += 1
        if same in (0, size):
            return bool(same)
    return False


@kernel
def find_cued(codes: Array, offsets: Array, cues: Cues) -> Array:
    """Which texts hold any of the cues."""
    is_cued = np.zeros(len(offsets) - 1, np.bool_)
    for text in range(len(is_cued)):
        end = offsets[text + 1]
        for place in range(offsets[text], end):
            if cues.first_with[codes[uintp(place)]] and has_cue_at(codes, place, end, cues):
                is_cued[text] = True
                break
    return is_cued


@kernel
def find_marked_runs(codes: Array, table: Array, marks: Array, shift: int, found: Array) -> int:
    """Put into `found` the hashes of the runs of RUN characters whose top bits are marked.

    Returns how many there are.
    """
    value = count = 0
    for place in range(len(codes)):
        entry = int64(table[codes[uintp(place)]])
        value = extended(value, RUN_BASE, entry)
        found[uintp(count)] = value
        count += marks[uintp(value) >> uintp(shift)] & is_term(entry)
    return count
