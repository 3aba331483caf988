"""A file of named arrays that is written once, mapped, and verified an array at a time.

It holds the aligned arrays, then their layout as JSON, then the layout's length. The layout has
each array's checksum, and the file's owner keeps the layout's.
"""

import json
import mmap
import zlib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from wenheng.core.arrays import Array
from wenheng.core.errors import DamagedFileError

_ALIGNMENT = 64
_LENGTH_BYTES = 4
_BLOCK_BYTES = 1 << 18


def write_arrays(file: BinaryIO, arrays: Mapping[str, Sequence[Array]]) -> int:
    """Write arrays, each given as runs of rows. Returns the layout's checksum."""
    layout = {}
    for name, parts in arrays.items():
        file.write(bytes(-file.tell() % _ALIGNMENT))
        start, checksum = file.tell(), 0
        for part in parts:
            checksum = zlib.crc32(part.data, checksum)
            file.write(part.data)
        rows, row_shape = sum(map(len, parts)), parts[0].shape[1:]
        shape = (rows, *row_shape) if row_shape else rows
        layout[name] = (parts[0].dtype.str, start, shape, checksum)
    footer = json.dumps(layout).encode()
    file.write(footer + len(footer).to_bytes(_LENGTH_BYTES, "little"))
    return zlib.crc32(footer)


class ArrayFile:
    """Reads what `write_arrays` wrote. Any number of threads may share it."""

    def __init__(self, path: Path, checksum: int) -> None:
        self.path = path
        try:
            with path.open("rb") as file:
                # Copy-on-write, since kernels are compiled for writable arrays. None is written.
                self._map = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_COPY)
        except (FileNotFoundError, ValueError) as error:
            raise DamagedFileError("{path} is missing or empty", path=path) from error
        length = int.from_bytes(self._map[-_LENGTH_BYTES:], "little")
        footer = self._map[-_LENGTH_BYTES - length : -_LENGTH_BYTES]
        if zlib.crc32(footer) != checksum:
            raise self._truncated()
        self._layout: dict[str, tuple[str, int, Any, int]] = json.loads(footer)
        self._verified: dict[str, Array] = {}
        self.size = len(self._map)

    def __getitem__(self, name: str) -> Array:
        if name not in self._verified:
            array = self.unverified(name)
            if zlib.crc32(array.data) != self._layout[name][3]:
                raise self._changed()
            self._verified[name] = array
        return self._verified[name]

    def load_all(self, file: BinaryIO) -> dict[str, Array]:
        """Every array, verified by reading `file`, so that only pages in use become resident."""
        arrays = {name: self.unverified(name) for name in self._layout}
        for name, (_, start, _, expected) in self._layout.items():
            file.seek(start)
            checksum = 0
            for left in range(arrays[name].nbytes, 0, -_BLOCK_BYTES):
                checksum = zlib.crc32(file.read(min(left, _BLOCK_BYTES)), checksum)
            if checksum != expected:
                raise self._changed()
        return arrays

    def unverified(self, name: str) -> Array:
        dtype, start, shape, _ = self._layout[name]
        try:
            return np.ndarray(shape, dtype, self._map, start)
        except (TypeError, ValueError) as error:
            raise self._truncated() from error

    def _truncated(self) -> DamagedFileError:
        return DamagedFileError("{path} is truncated or damaged", path=self.path)

    def _changed(self) -> DamagedFileError:
        return DamagedFileError("{path} fails its checksum", path=self.path)
