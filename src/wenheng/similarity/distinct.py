"""Collapsing identical texts, so that each is worked on once."""

from itertools import count
from typing import NamedTuple

import numpy as np

from wenheng.core.arrays import Array
from wenheng.similarity.blocks import steps
from wenheng.text.batch import CHUNK_ROWS


class Distinct(NamedTuple):
    texts: list[str]  # In order of first appearance.
    positions: Array  # Where each of them first appears.
    row_of: Array  # For each given text, its place in `texts`.


def collapse(texts: list[str]) -> Distinct:
    first_position: dict[str, int] = {}
    found = map(first_position.setdefault, texts, count())
    firsts = np.empty(len(texts), np.int64)
    for part in steps(len(texts), CHUNK_ROWS):
        firsts[part] = np.fromiter(found, np.int64, part.stop - part.start)
    is_first = firsts == np.arange(len(texts))
    return Distinct(list(first_position), is_first.nonzero()[0], is_first.cumsum()[firsts] - 1)
