"""Batches stored for a second pass, in constant memory."""

import pickle
import tempfile
from collections.abc import Iterable, Iterator
from typing import Any

_IN_MEMORY_BYTES = 1 << 23


class Spool:
    """Objects to iterate over as often as needed. `items` are added as the first pass meets them.

    They wait in a temporary file with no name, so only what this process wrote is ever unpickled.
    """

    def __init__(self, items: Iterable[Any] = (), folder: str | None = None) -> None:
        self._file = tempfile.SpooledTemporaryFile(_IN_MEMORY_BYTES, dir=folder)  # noqa: SIM115
        self._count = 0
        self._unseen = iter(items)

    def add(self, item: object) -> None:
        pickle.dump(item, self._file, pickle.HIGHEST_PROTOCOL)
        self._count += 1

    def __len__(self) -> int:
        return self._count

    def __iter__(self) -> Iterator[Any]:
        self._file.seek(0)
        for _ in range(self._count):
            yield pickle.load(self._file)
        for item in self._unseen:
            self.add(item)
            yield item

    def close(self) -> None:
        self._file.close()
