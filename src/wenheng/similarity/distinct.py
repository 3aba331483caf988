"""Collapsing identical texts, so that each is worked on once."""

from typing import NamedTuple

import numpy as np

from wenheng.core.arrays import Array
from wenheng.similarity.blocks import steps
from wenheng.text.batch import CHUNK_ROWS
from wenheng.text.strings.object_kernels import number_distinct


class Distinct(NamedTuple):
    texts: list[str]  # In order of first appearance.
    positions: Array  # Where each of them first appears.
    row_of: Array  # For each given text, its place in `texts`.


def collapse(texts: list[str]) -> Distinct:
    distinct: list[str] = []
    slots = np.zeros(2 << len(texts).bit_length(), np.int32)
    positions, row_of = np.empty(len(texts), np.int64), np.empty(len(texts), np.int64)
    for part in steps(len(texts), CHUNK_ROWS):
        lists = id(texts), id(distinct)
        number_distinct(*lists, part.start, part.stop, slots, positions, row_of)
    return Distinct(distinct, positions[: len(distinct)], row_of)
