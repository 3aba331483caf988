"""Many strings as two flat arrays, and the way back to Python strings."""

from __future__ import annotations

from codecs import utf_32_le_decode
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from wenheng.core.arrays import Array, offsets_of
from wenheng.core.errors import InputError
from wenheng.text.strings.object_kernels import append_spans, read_strings
from wenheng.text.strings.span_kernels import copy_spans

# Positions are int32, and NumPy holds a string of at most 2**31 bytes.
MAX_CHARACTERS = 500_000_000
# Below this many items, a Python loop is quicker than setting up NumPy or a kernel.
_FEW = 32
_CODE_POINT = np.dtype(np.uint32)


def _check_length(characters: int) -> None:
    if characters > MAX_CHARACTERS:
        raise InputError(
            "a text may have up to {most:,} characters; split this one", most=MAX_CHARACTERS
        )


def code_points(text: str) -> Array:
    """A writable uint32 for each character, so that array positions are string indices."""
    _check_length(len(text))
    return np.ndarray(len(text), _CODE_POINT, np.array(text))


def text_of(codes: Array) -> str:
    return utf_32_le_decode(codes.data, "surrogatepass", True)[0]


def substrings(codes: Array, starts: Array, ends: Array) -> list[str]:
    """The strings at int32 spans of `codes`."""
    strings: list[str] = []
    append_spans(id(strings), codes, starts, ends)
    return strings


@dataclass(slots=True)
class Strings:
    """String i is `codes[offsets[i]:offsets[i + 1]]`: uint32 code points, int64 offsets."""

    codes: Array
    offsets: Array

    @classmethod
    def of(cls, strings: Sequence[str]) -> Strings:
        listed = list(strings)
        codes, offsets = read_strings(id(listed), len(listed), MAX_CHARACTERS)
        if not len(codes):
            _check_length(offsets[-1])
        return cls(codes, offsets)

    @classmethod
    def at(cls, codes: Array, starts: Array, ends: Array) -> Strings:
        """Copy the int32 spans of `codes`."""
        return cls(copy_spans(codes, starts, ends), offsets_of(ends - starts))

    @classmethod
    def join(cls, parts: Sequence[Strings]) -> Strings:
        lengths = np.concatenate([part.lengths for part in parts])
        return cls(np.concatenate([part.codes for part in parts]), offsets_of(lengths))

    @classmethod
    def unpack(cls, arrays: dict[str, Array], name: str) -> Strings:
        """Undo `pack`."""
        text = str(arrays[f"{name}.utf8"].data, "utf-8", "surrogatepass")
        return cls(code_points(text), offsets_of(arrays[f"{name}.lengths"]))

    def pack(self, name: str) -> dict[str, Array]:
        """Compact arrays for a stored file."""
        utf8 = np.frombuffer(text_of(self.codes).encode("utf-8", "surrogatepass"), np.uint8)
        lengths = self.lengths
        narrow = np.min_scalar_type(lengths.max(initial=0))
        return {f"{name}.utf8": utf8, f"{name}.lengths": lengths.astype(narrow)}

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @property
    def lengths(self) -> Array:
        return np.diff(self.offsets)

    def take(self, indices: Array) -> Strings:
        return Strings.at(self.codes, *self._spans(indices))

    def tolist(self, indices: Array | None = None) -> list[str]:
        """Python strings: all of them, or those at `indices`."""
        chosen = np.arange(len(self)) if indices is None else indices
        if len(chosen) > _FEW or len(self) > _FEW:
            return substrings(self.codes, *self._spans(chosen))
        text, offsets = text_of(self.codes), self.offsets.tolist()
        return [text[offsets[index] : offsets[index + 1]] for index in chosen.tolist()]

    def _spans(self, indices: Array) -> tuple[Array, Array]:
        return self.offsets[indices].astype(np.int32), self.offsets[indices + 1].astype(np.int32)


NO_STRINGS = Strings(np.empty(0, np.uint32), np.zeros(1, np.int64))
