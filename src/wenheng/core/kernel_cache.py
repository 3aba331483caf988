"""Compiled kernels on disk, each in a file that opens with its checksum.

Numba's own cache runs whatever its files hold, and fails the call when it cannot write them.
"""

import hashlib
import pickle
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

import llvmlite
import numba
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.serialize import dumps

from wenheng.core.atomic import replacing

_CHECKSUM_BYTES = 32


class KernelCache(NullCache):  # type: ignore[misc]
    """A file that is absent, damaged or unwritable costs a compile and nothing else."""

    def __init__(self, folder: Path, kernel: str) -> None:
        self._folder, self.kernel = folder, kernel

    def load_overload(self, signature: Any, context: Any) -> Any:
        context.refresh()
        path = self._path(signature, context.codegen())
        with suppress(OSError):
            stored = path.read_bytes()
            payload = stored[_CHECKSUM_BYTES:]
            if stored[:_CHECKSUM_BYTES] == _checksum(path, payload):
                compiled_for, code = pickle.loads(payload)
                if compiled_for == signature:  # Two types may print alike.
                    return CompileResult._rebuild(context, *code)
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        if compiled.library.has_dynamic_globals:  # Addresses, which hold in this process alone.
            return
        path = self._path(signature, compiled.codegen)
        payload = dumps((signature, compiled._reduce()))
        with suppress(OSError):
            path.parent.mkdir(parents=True, exist_ok=True)
            with replacing(path) as draft:
                draft.write_bytes(_checksum(path, payload) + payload)

    def _path(self, signature: Any, codegen: Any) -> Path:
        versions = (sys.version, numba.__version__, llvmlite.__version__)
        key = repr((signature, codegen.magic_tuple(), versions))
        name = self.kernel.rpartition(".")[2]
        return self._folder / f"{name}-{hashlib.sha256(key.encode()).hexdigest()[:16]}.bin"


def _checksum(path: Path, payload: bytes) -> bytes:
    """It covers the file's place too, so that one kernel's code never passes for another's."""
    return hashlib.sha256(f"{path.parent.name}/{path.name}".encode() + payload).digest()
