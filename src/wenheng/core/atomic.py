"""Files that appear whole or not at all."""

import os
import platform
import re
import secrets
import shutil
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

StrPath = str | os.PathLike[str]

_drafts: set[Path] = set()


@contextmanager
def replacing(path: StrPath) -> Iterator[Path]:
    """Yield an empty file beside `path`; if the block succeeds, it takes the place of `path`."""
    target = Path(path).resolve()
    prefix = f".wenheng-{zlib.crc32(os.fsencode(platform.node())):08x}-"
    _remove_abandoned(target.parent, prefix)
    draft = target.with_name(f"{prefix}{os.getpid()}-{secrets.token_hex(4)}{target.suffix}")
    _drafts.add(draft)
    try:
        draft.touch(exist_ok=False)
        with suppress(FileNotFoundError):  # A private file stays private.
            shutil.copymode(target, draft)
        yield draft
        with draft.open("rb+") as written:
            os.fsync(written.fileno())
        draft.replace(target)
    except OSError as error:
        if error.filename == str(draft):  # The user has never heard of the draft.
            error.filename, error.filename2 = os.fspath(path), None
        raise
    finally:
        with suppress(OSError):
            draft.unlink()
        _drafts.discard(draft)


def discard_drafts() -> None:
    """For a process that is about to end without unwinding."""
    for draft in _drafts.copy():
        with suppress(OSError):
            draft.unlink()


def _remove_abandoned(folder: Path, prefix: str) -> None:
    """A killed process leaves its draft, whose name says which machine and process that was."""
    with suppress(OSError):
        for name in os.listdir(folder):  # noqa: PTH208
            if name.startswith(prefix) and (owner := re.match(r"(\d{1,9})-", name[len(prefix) :])):
                import psutil

                if not psutil.pid_exists(int(owner[1])):
                    (folder / name).unlink()
