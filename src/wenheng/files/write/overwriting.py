"""An output never replaces an input."""

import os
import sys
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from wenheng.core.errors import InputError
from wenheng.files.read.finding import STDIN, find_files, is_report
from wenheng.files.write.destination import is_in_use


def check_outputs(outputs: Sequence[Path], inputs: Sequence[Path]) -> None:
    """Refuse, before any work is done, outputs that would cost an input or cannot be written."""
    seen = set()
    for output in outputs:
        target = output.resolve()
        if target in seen:
            raise InputError(
                "{path} is named for two outputs; give each a file of its own", path=output
            )
        seen.add(target)
        if not target.parent.is_dir():
            raise InputError(
                "cannot write {path}: there is no folder {folder}",
                path=output,
                folder=output.parent,
            )
        if target.is_dir():
            raise InputError("cannot write {path}: it is a folder; name a file", path=output)
        # The reader skips some of a folder's files, such as an index's, that matter too.
        inside = not is_report(target) and any(path.resolve() in target.parents for path in inputs)
        check_not_among(output, [target] if inside else (f for p in inputs for f in _files(p)))
        if target.is_file() and is_in_use(target):
            raise InputError(
                "cannot write {path}: it is open in another program; close it", path=output
            )


def check_not_among(output: Path, files: Iterable[Path]) -> None:
    """Files are compared by device and inode, which sees through links and letter case."""
    if output.is_file():
        target = output.stat()
        if any(_is(file, target) for file in files):
            raise InputError(
                "{path} is one of the inputs; write the results somewhere else", path=output
            )


def _files(path: Path) -> list[Path]:
    with suppress(InputError):  # A missing input is for the command to name.
        return [found.path for found in find_files([path])]
    return []


def _is(file: Path, target: os.stat_result) -> bool:
    with suppress(OSError, AttributeError):
        return os.path.samestat(
            os.fstat(sys.stdin.fileno()) if file == STDIN else file.stat(), target
        )
    return False
