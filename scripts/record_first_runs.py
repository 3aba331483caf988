"""Record which kernels each command calls, and with what: `python -m scripts.record_first_runs`.

`wenheng.core.compile_ahead` reads the record. Run this after a change to a kernel's arguments.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from numba import types

from benchmarks.processes import EXAMPLE_COMMANDS, ROOT
from wenheng.cli import main
from wenheng.core.compile_ahead import RECORD, parse_type
from wenheng.core.kernel_cache import KernelCache


def recorded() -> str:
    """A line for each kernel and its types, in order of first use."""
    users: dict[str, dict[str, None]] = {}
    with tempfile.TemporaryDirectory() as folder:
        for command in EXAMPLE_COMMANDS:
            arguments = [word.format(folder) for word in command.split()]
            for call in _calls(arguments, Path(folder, "calls")):
                users.setdefault(call, {})[arguments[0]] = None
    calls = zip(map(json.loads, users), users.values(), strict=True)
    return "".join(json.dumps([name, " ".join(by), typed]) + "\n" for (name, typed), by in calls)


def _calls(arguments: list[str], log: Path) -> list[str]:
    """A run that compiles also meets kernels that only others call, so it is run again."""
    finished = subprocess.run(
        [sys.executable, "-m", "scripts.record_first_runs", log, *arguments],
        env=os.environ | {"WENHENG_THREADS": "1", "WENHENG_LANGUAGE": "en"},
        cwd=ROOT,
        capture_output=True,
        check=True,
    )
    return (
        _calls(arguments, log) if b"compiling" in finished.stderr else log.read_text().splitlines()
    )


def _trace(log: Path, arguments: list[str]) -> None:
    calls = []
    load = KernelCache.load_overload

    def noting(cache: KernelCache, signature: Any, context: Any) -> Any:
        calls.append(json.dumps([cache.kernel, [*map(_written, signature)]]))
        return load(cache, signature, context)

    KernelCache.load_overload = noting
    status = main(arguments)
    log.write_text("\n".join(calls))
    sys.exit(status)


def _written(kind: Any) -> Any:
    written: Any = str(kind)
    if isinstance(kind, types.Array):
        written = f"{_name_of(kind.dtype)} {kind.ndim}{kind.layout}"
    elif isinstance(kind, types.ListType):
        written = {"list": [_written(kind.item_type)]}
    elif isinstance(kind, types.BaseTuple):
        named = getattr(kind, "instance_class", None)
        name = f"{named.__module__}.{named.__name__}" if named else "tuple"
        written = {name: [*map(_written, kind)]}
    assert parse_type(written) == kind, kind
    return written


def _name_of(scalar: Any) -> str:
    """A record goes by the constant that holds its dtype."""
    if not isinstance(scalar, types.Record):
        return str(scalar)
    return min(
        f"{home}.{name}"
        for home, module in sys.modules.copy().items()
        for name, value in vars(module).items()
        if home.startswith("wenheng.") and isinstance(value, np.dtype) and value == scalar.dtype
    )


if __name__ == "__main__":
    if sys.argv[1:]:
        _trace(Path(sys.argv[1]), sys.argv[2:])
    else:
        RECORD.write_bytes(recorded().encode())
