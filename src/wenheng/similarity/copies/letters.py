"""Texts reduced to what a copy keeps: folded letters, digits and ideographs, and nothing between.

Words play no part, so spacing, punctuation and line wraps cannot change what is found.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from wenheng.core.arrays import Array, offsets_of, rows_of
from wenheng.core.errors import InputError
from wenheng.similarity.blocks import sort_in_steps, steps
from wenheng.similarity.copies.look_alikes import folding_table
from wenheng.similarity.copies.results import Span
from wenheng.similarity.copies.seed_kernels import SEPARATOR, list_seeds
from wenheng.text.characters import ALPHANUMERIC, CLASS_SHIFT, CODE_MASK, HAN, SPACE
from wenheng.text.language.script import FIRST_WIDE
from wenheng.text.strings import MAX_CHARACTERS, code_points

_LETTERS = HAN | ALPHANUMERIC
_NO_MARK = (_LETTERS | SPACE) << CLASS_SHIFT
_OPENERS = code_points("([{“‘《〈「『【〔¿¡")[:, None]
_MOST_MARKS = 4


@dataclass(frozen=True)
class Letters:
    """Texts laid end to end, with a `SEPARATOR` before each and after the last.

    Text t has its separator at `offsets[t]`, and its letters from there to `offsets[t + 1]`.
    """

    codes: Array  # uint32 by letter
    offsets: Array  # int64
    places: Array  # int32 by letter: where it stands in `characters`
    characters: Array  # uint32 by typed character: its class and folded code

    @classmethod
    def of(cls, texts: list[str]) -> Letters:
        separators = offsets_of(np.fromiter(map(len, texts), np.int64, len(texts)) + 1)
        if separators[-1] >= MAX_CHARACTERS:
            raise InputError(
                "one check takes up to {limit:,} characters of texts, and as many of "
                "sources; split them",
                limit=MAX_CHARACTERS,
            )
        characters = folding_table().take(code_points("\n".join(["", *texts, ""])))
        kept = (characters & (_LETTERS << CLASS_SHIFT)).astype(np.bool_)
        kept[separators] = True
        places = np.flatnonzero(kept)
        codes, offsets = characters.take(places) & CODE_MASK, np.searchsorted(places, separators)
        codes[offsets] = SEPARATOR
        return cls(codes, offsets, places.astype(np.int32), characters)

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @cached_property
    def owners(self) -> Array:
        """The text of each letter."""
        return rows_of(self.offsets)

    @cached_property
    def seeds(self) -> Array:
        """`list_seeds`, sorted, so that equal seeds are adjacent."""
        seeds, count = np.empty(len(self.codes), np.int64), 0
        for part in steps(len(self.codes)):
            count += list_seeds(self.codes, part.start, part.stop, seeds[count:])
        return sort_in_steps(seeds[:count])

    def weights(self, start: int, end: int) -> Array:
        """What `seed_kernels.weight` gives for each letter of a span."""
        codes = self.codes[start:end]
        weights: Array = (codes != SEPARATOR).view(np.int8) + (codes >= FIRST_WIDE)
        return weights

    def count(self, chosen: Array) -> Array:
        """For each text, the sum of a value by letter: with a mask, how many it chooses."""
        return np.add.reduceat(chosen, self.offsets, dtype=np.int64)[:-1]

    def within(self, spans: list[list[Span]]) -> Array:
        """A mask of the letters that lie in each text's spans of string indices."""
        firsts = (self.places[self.offsets[:-1]] + 1).tolist()
        typed = [
            first + at for first, own in zip(firsts, spans, strict=True) for s in own for at in s
        ]
        starts, ends = np.searchsorted(self.places, np.array(typed, np.int32)).reshape(-1, 2).T
        return coverage_depth(starts, ends, len(self.codes)) > 0

    def without(self, chosen: Array) -> Letters:
        """The same texts with separators in place of the chosen letters, so that none can match."""
        if not chosen.any():
            return self
        return replace(self, codes=np.where(chosen, np.uint32(SEPARATOR), self.codes))


def typed_spans(*sides: tuple[Letters, Array, Array]) -> Array:
    """Turn starts and ends among letters into string indices: two columns for each side.

    A span includes its opening and closing punctuation, as far as all its sides have the same.
    """
    firsts = np.array([letters.places[starts] for letters, starts, _ in sides])
    lasts = np.array([letters.places[ends - 1] + 1 for letters, _, ends in sides])

    def agreed(places: Array) -> tuple[Array, Array]:
        """Where every side has the same opening mark, and where the same other mark."""
        found = np.array([side[0].characters[at] for side, at in zip(sides, places, strict=True)])
        is_mark = (found == found[0]).all(axis=0) & (found[0] & _NO_MARK == 0)
        opens = (found[0] & CODE_MASK == _OPENERS).any(axis=0)
        return is_mark & opens, is_mark & ~opens

    for _ in range(_MOST_MARKS):
        firsts -= agreed(firsts - 1)[0]
        lasts += agreed(lasts)[1]
    columns = []
    for (letters, starts, _), first, last in zip(sides, firsts, lasts, strict=True):
        text_starts = letters.places[letters.offsets[letters.owners[starts]]] + 1
        columns += [first - text_starts, last - text_starts]
    return np.column_stack(columns)


def coverage_depth(starts: Array, ends: Array, size: int, amounts: Array | None = None) -> Array:
    """How many of the spans cover each of `size` positions; or the sum of their int32 `amounts`."""
    each = np.int32(1) if amounts is None else amounts
    changes = np.zeros(size + 1, np.int32)
    np.add.at(changes, starts, each)
    np.add.at(changes, ends, -each)
    return np.cumsum(changes[:-1], dtype=np.int32)
