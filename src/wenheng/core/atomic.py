"""Files that appear whole or not at all."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

StrPath = str | os.PathLike[str]


@contextmanager
def replacing(path: StrPath) -> Iterator[Path]:
    """Yield an empty file beside `path`; if the block succeeds, it takes the place of `path`."""
    target = Path(path).resolve()
    draft = target.with_name(f".wenheng-{secrets.token_hex(6)}{target.suffix}")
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
