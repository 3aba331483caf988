"""The compiled lexicon on disk: an array file that opens with its layout's checksum."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from wenheng.core.array_file import ArrayFile, write_arrays
from wenheng.core.arrays import Array
from wenheng.core.atomic import replacing
from wenheng.core.errors import DamagedFileError

_CHECKSUM_BYTES = 4


def load_or_build(path: Path, build: Callable[[], dict[str, Array]]) -> dict[str, Array]:
    """Map the file, or build it if it is absent or damaged.

    Processes that start cold together each build it and swap in the same bytes, so none waits on
    a lock. Where nothing is writable, the arrays serve this process alone.
    """
    with suppress(OSError, DamagedFileError), path.open("rb") as file:
        return ArrayFile(path, int.from_bytes(file.read(_CHECKSUM_BYTES))).load_all(file)
    arrays = build()
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as draft, draft.open("wb") as out:
            out.seek(_CHECKSUM_BYTES)
            checksum = write_arrays(out, {name: [array] for name, array in arrays.items()})
            out.seek(0)
            out.write(checksum.to_bytes(_CHECKSUM_BYTES))
    return arrays
