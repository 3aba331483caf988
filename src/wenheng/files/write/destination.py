"""Where written bytes go: a file that is replaced atomically, or standard output."""

import codecs
import io
import os
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

from wenheng.core.atomic import replacing
from wenheng.core.errors import InputError
from wenheng.files.write.terminal import harmless


@contextmanager
def destination(path: Path | None) -> Iterator[IO[bytes]]:
    if path is None:
        sys.stdout.flush()
        plain = hasattr(sys.stdout, "buffer") and not sys.stdout.isatty()
        yield sys.stdout.buffer if plain else _Screen()
        sys.stdout.flush()
    elif is_device(path):
        with path.open("wb") as out:
            yield out
    elif path.exists() and not os.access(path, os.W_OK):
        raise InputError(f"cannot write {path}: it is read-only")
    else:
        with replacing(path) as draft, draft.open("wb") as out:
            yield out


def is_device(path: Path) -> bool:
    """Whether it is a device or a pipe, which must not be replaced by a file."""
    return path.exists() and not path.is_file()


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
