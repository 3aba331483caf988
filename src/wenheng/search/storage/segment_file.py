"""A file of named arrays that is written once, mapped, and verified an array at a time."""

import json
import mmap
import secrets
import zlib
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from wenheng.core.arrays import Array
from wenheng.core.errors import DamagedFileError

NAME_PATTERN = "[0-9a-f]" * 16 + ".segment"
_ALIGNMENT = 64
_LENGTH_BYTES = 4


def write_arrays(folder: Path, arrays: Mapping[str, Sequence[Array]]) -> tuple[str, int]:
    """Write arrays, each given in parts. Returns the new file's name and its layout's checksum.

    The layout comes last, followed by its length. The file is not yet flushed to the disk.
    """
    name = f"{secrets.token_hex(8)}.segment"
    layout = {}
    with (folder / name).open("xb") as file:
        for key, parts in arrays.items():
            file.write(bytes(-file.tell() % _ALIGNMENT))
            start, checksum = file.tell(), 0
            for part in parts:
                checksum = zlib.crc32(part.data, checksum)
                file.write(part.data)
            layout[key] = (parts[0].dtype.str, start, sum(map(len, parts)), checksum)
        footer = json.dumps(layout).encode()
        file.write(footer + len(footer).to_bytes(_LENGTH_BYTES, "little"))
    return name, zlib.crc32(footer)


class ArrayFile:
    """Reads what `write_arrays` wrote. Any number of threads may share it."""

    def __init__(self, path: Path, checksum: int) -> None:
        self.path = path
        try:
            with path.open("rb") as file:
                # Copy-on-write, since kernels are compiled for writable arrays. None is written.
                self._map = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_COPY)
        except (FileNotFoundError, ValueError) as error:
            raise self.damage("is missing or empty") from error
        length = int.from_bytes(self._map[-_LENGTH_BYTES:], "little")
        footer = self._map[-_LENGTH_BYTES - length : -_LENGTH_BYTES]
        if zlib.crc32(footer) != checksum:
            raise self.damage("is truncated or damaged")
        self._layout: dict[str, tuple[str, int, int, int]] = json.loads(footer)
        self._verified: dict[str, Array] = {}
        self.size = len(self._map)

    def __getitem__(self, name: str) -> Array:
        if name not in self._verified:
            array = self.unverified(name)
            if zlib.crc32(array.data) != self._layout[name][3]:
                raise self.damage("fails its checksum")
            self._verified[name] = array
        return self._verified[name]

    def unverified(self, name: str) -> Array:
        dtype, start, count, _ = self._layout[name]
        try:
            return np.frombuffer(self._map, dtype, count, start)
        except ValueError as error:
            raise self.damage("is truncated or damaged") from error

    def damage(self, symptom: str) -> DamagedFileError:
        return damaged(self.path, symptom)


def damaged(path: Path, symptom: str) -> DamagedFileError:
    return DamagedFileError(
        f"the index {path.parent} is damaged: {path.name} {symptom}; restore it or make it again"
    )
