"""Where written bytes go: a file that is replaced atomically, or standard output."""

import codecs
import io
import os
import shutil
import stat
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import IO, Any

from wenheng.core.atomic import replacing
from wenheng.core.errors import InputError
from wenheng.files.write.terminal import harmless


@contextmanager
def destination(path: Path | None, *, seekable: bool) -> Iterator[IO[bytes]]:
    """A `seekable` stream can also be read back. Where need be, it is a temporary file."""
    with ExitStack() as stack:
        out: IO[bytes]
        if path is not None and (path.is_file() or not path.exists()):
            if path.exists() and not os.access(path, os.W_OK):
                raise InputError("cannot write {path}: it is read-only", path=path)
            draft = stack.enter_context(replacing(path))
            with draft.open("w+b") as out:
                yield out
            if is_in_use(path):
                raise _kept_beside(draft, path)
            return
        if path is not None:  # A device or a pipe, which must not be replaced by a file.
            out = stack.enter_context(path.open("wb"))
        else:
            sys.stdout.flush()
            plain = hasattr(sys.stdout, "buffer") and not sys.stdout.isatty()
            out = sys.stdout.buffer if plain else _Screen()
        if seekable:
            spool = stack.enter_context(tempfile.TemporaryFile())
            yield spool
            spool.seek(0)
            shutil.copyfileobj(spool, out)
        else:
            yield out
        out.flush()


def is_in_use(path: Path) -> bool:
    """Windows lets no file be replaced or renamed while a program, such as Excel, has it open."""
    try:
        path.replace(path)
    except OSError as error:
        return isinstance(error, PermissionError)
    return False


def _kept_beside(draft: Path, path: Path) -> InputError:
    names = (path.with_stem(f"{path.stem} ({number})") for number in count(2))
    kept = shutil.move(draft, next(name for name in names if not name.exists()))
    return InputError(
        "{path} is open in another program, so the results are in {kept}", path=path, kept=kept
    )


def stdout_is_file() -> bool:
    """Whether the shell sends standard output to the start of a file."""
    with suppress(OSError, ValueError):
        status = os.fstat(sys.stdout.fileno())
        return stat.S_ISREG(status.st_mode) and not status.st_size
    return False


class _Screen(io.BytesIO):
    """A terminal or a notebook takes text, in an encoding of its own. Pipes always get UTF-8."""

    def __init__(self) -> None:
        self._decoder = codecs.getincrementaldecoder("utf-8")()

    def write(self, data: Any, /) -> int:
        sys.stdout.write(harmless(self._decoder.decode(data).replace("\r\n", "\n")))
        sys.stdout.flush()
        return len(data)
