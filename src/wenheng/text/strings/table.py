"""`StringTable`: a growing set of strings with no Python object for any of them."""

from typing import Self

import numpy as np

from wenheng.core.arrays import Array, with_room
from wenheng.text.strings.flat import Strings
from wenheng.text.strings.table_kernels import number_strings

_NO_NUMBERS = np.empty(0, np.int32)


class StringTable:
    """Numbers distinct strings from 0. Any number of threads may `find`, while none adds."""

    def __init__(self) -> None:
        self._size = 0
        self._slots = np.zeros(16, np.int32)
        self._codes = np.zeros(0, np.uint32)
        self._offsets = np.zeros(1, np.int64)

    @classmethod
    def of(cls, strings: Strings) -> Self:
        table = cls()
        table.add(strings)
        return table

    def __len__(self) -> int:
        return self._size

    @property
    def strings(self) -> Strings:
        return Strings(self._codes[: self._offsets[self._size]], self._offsets[: self._size + 1])

    def find(self, strings: Strings) -> Array:
        """The int32 number of each string, or -1."""
        if len(strings.offsets) == 1:  # As for most short texts' extras.
            return _NO_NUMBERS
        return self._number(strings, self._size, False)[0]

    def add(self, strings: Strings) -> Array:
        """The int32 number of each string, new or not."""
        most = self._size + len(strings)
        self._codes = with_room(self._codes, self._offsets[self._size] + len(strings.codes))
        self._offsets = with_room(self._offsets, most + 1)
        if 2 * most > len(self._slots):
            self._slots = np.zeros(1 << (2 * most).bit_length(), np.int32)
            self._number(self.strings, 0, True)
        numbers, self._size = self._number(strings, self._size, True)
        return numbers

    def _number(self, strings: Strings, size: int, add: bool) -> tuple[Array, int]:
        return number_strings(
            self._slots, self._codes, self._offsets, size, strings.codes, strings.offsets, add
        )
