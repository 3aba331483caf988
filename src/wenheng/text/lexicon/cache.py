"""The compiled lexicon as one mapped file: a checksum, a JSON directory, then aligned arrays."""

import json
import mmap
import zlib
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path

import numpy as np

from wenheng.core.arrays import Array
from wenheng.core.atomic import replacing

_CHECKSUM_BYTES = 4
_HEADER_BYTES = 4096
_ALIGNMENT = 64
_BLOCK_BYTES = 1 << 18


def load_or_build(path: Path, build: Callable[[], dict[str, Array]]) -> dict[str, Array]:
    """Map the file, or build it if it is absent or damaged.

    Processes that start cold together each build it and swap in the same bytes, so none waits on
    a lock. Where nothing is writable, the arrays serve this process alone.
    """
    with suppress(OSError, ValueError), path.open("rb") as file:
        # Checked by reading, so that only the pages that get used stay in this process's memory.
        if file.read(_CHECKSUM_BYTES) == _checksum(iter(partial(file.read, _BLOCK_BYTES), b"")):
            # Copy-on-write shares pages just as well, and kernels see one kind of array: writable.
            return _parse(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_COPY))
    image = _serialize(build())
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as draft:
            draft.write_bytes(image)
    return _parse(image)


def _serialize(arrays: dict[str, Array]) -> bytearray:
    image = bytearray(_HEADER_BYTES)
    directory = {}
    for name, array in arrays.items():
        directory[name] = (array.dtype.str, array.shape, len(image))
        image += array.tobytes() + bytes(-array.nbytes % _ALIGNMENT)
    header = json.dumps(directory).encode()
    image[_CHECKSUM_BYTES:_HEADER_BYTES] = header.ljust(_HEADER_BYTES - _CHECKSUM_BYTES)
    image[:_CHECKSUM_BYTES] = _checksum([image[_CHECKSUM_BYTES:]])
    return image


def _parse(image: mmap.mmap | bytearray) -> dict[str, Array]:
    directory = json.loads(image[_CHECKSUM_BYTES:_HEADER_BYTES])
    return {
        name: np.ndarray(shape, dtype, image, offset)
        for name, (dtype, shape, offset) in directory.items()
    }


def _checksum(blocks: Iterable[bytes | bytearray]) -> bytes:
    checksum = 0
    for block in blocks:
        checksum = zlib.crc32(block, checksum)
    return checksum.to_bytes(_CHECKSUM_BYTES)
