"""An output never replaces an input."""

import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from wenheng.errors import InputError


def check_outputs(outputs: Sequence[Path], inputs: Sequence[Path]) -> None:
    """Refuse, before any work is done, outputs that would cost an input or cannot be written."""
    seen = set()
    for output in outputs:
        target = output.resolve()
        if target in seen:
            raise InputError(f"{output} is named for two outputs; give each a file of its own")
        seen.add(target)
        if not target.parent.is_dir():
            raise InputError(f"cannot write {output}: there is no folder {output.parent}")
        if target.is_dir():
            raise InputError(f"cannot write {output}: it is a folder; name a file")
        if target.is_file() and any(_holds(path, target) for path in inputs):
            raise InputError(f"{output} is one of the inputs; write the results somewhere else")


def _holds(path: Path, target: Path) -> bool:
    with suppress(OSError, ValueError, AttributeError):  # A missing input is the reader's to name.
        if str(path) == "-":
            return os.path.samestat(os.fstat(sys.stdin.fileno()), target.stat())
        return any(path.samefile(place) for place in (target, *target.parents))
    return False
