"""Batches stored for a second pass, in constant memory."""

import pickle
import tempfile
from collections.abc import Iterator
from typing import Any

_IN_MEMORY_BYTES = 1 << 23


class Spool:
    """`add` objects, then iterate over them.

    They wait in a temporary file with no name, so only what this process wrote is ever unpickled.
    """

    def __init__(self) -> None:
        self._file = tempfile.SpooledTemporaryFile(_IN_MEMORY_BYTES)  # noqa: SIM115
        self._count = 0

    def add(self, item: object) -> None:
        pickle.dump(item, self._file, pickle.HIGHEST_PROTOCOL)
        self._count += 1

    def __len__(self) -> int:
        return self._count

    def __iter__(self) -> Iterator[Any]:
        self._file.seek(0)
        return (pickle.load(self._file) for _ in range(self._count))

    def close(self) -> None:
        self._file.close()
