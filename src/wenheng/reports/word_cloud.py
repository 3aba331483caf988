"""Laying out a word cloud: each word goes to the first free place on a spiral."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from wenheng.text.language.script import FIRST_WIDE

WIDTH, HEIGHT = 900, 480
_SMALLEST, _LARGEST = 14, 72
# In font sizes: a narrow letter's mean width, and the room around a word.
_LETTER_WIDTH, _MARGIN = 0.56, 0.08
_TURNS, _STEPS = 60, 12_000


class PlacedWord(NamedTuple):
    """`x` and `y` are the middle of the word."""

    text: str
    x: float
    y: float
    size: float
    width: float


def place_words(counts: Mapping[str, int]) -> Iterator[PlacedWord]:
    """The words come commonest first, with areas as their counts. One with no room is left out."""
    along = np.sqrt(np.linspace(0, 1, _STEPS))
    turned = 2 * np.pi * _TURNS * along
    frame = np.array([WIDTH, HEIGHT]) / 2
    spiral = np.column_stack([np.cos(turned), np.sin(turned)]) * along[:, None] * frame * 1.15
    middles, reaches = np.empty((0, 2)), np.empty((0, 2))
    most = max(counts.values(), default=1)
    for text, count in counts.items():
        length = sum(1 if ord(character) >= FIRST_WIDE else _LETTER_WIDTH for character in text)
        size = min(max(_LARGEST * (count / most) ** 0.5, _SMALLEST), WIDTH / 2 / length)
        reach = (np.array([length, 1]) / 2 + _MARGIN) * size
        free = spiral[(np.abs(spiral) + reach <= frame).all(axis=1)]
        for middle, other in zip(middles, reaches, strict=True):
            apart = np.abs(free - middle) >= reach + other
            free = free[apart[:, 0] | apart[:, 1]]
        if len(free):
            middles, reaches = np.vstack([middles, free[0]]), np.vstack([reaches, reach])
            x, y = (free[0] + frame).tolist()
            yield PlacedWord(text, *(round(value, 1) for value in (x, y, size, size * length)))
