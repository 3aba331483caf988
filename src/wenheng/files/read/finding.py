"""From the paths that a user names to the files that are read."""

import glob
import os
import re
import stat
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from wenheng.core.errors import InputError

STDIN = Path("-")
# Marks a search index, which holds no documents. Even opening this file would drop SQLite's lock.
_INDEX_CATALOG = "catalog.sqlite3"
REPORT_EXTENSIONS = (".html", ".htm")
_REPORT_START = re.compile(
    rb"\s*<!doctype html>.*default-src 'none'; style-src 'unsafe-inline'; img-src data:"
    rb'.*<link rel="icon" href="data:,">',
    re.DOTALL,
)
_UNDECODED = re.compile("[\udc80-\udcff]")
_SYSTEM_FILES = frozenset({"thumbs.db", "desktop.ini", "__macosx", "$recycle.bin"})


class InputFile(NamedTuple):
    """A file to read. `folder` is the folder that the user named, if the file came from one."""

    path: Path
    folder: Path | None = None

    @property
    def name(self) -> str:
        return "stdin" if self.path == STDIN else readable_name(self.path.as_posix())

    @property
    def subfolder(self) -> str:
        """The first folder beneath the named one: the class, where each class has a folder."""
        beneath = self.path.relative_to(self.folder).parts[:-1] if self.folder else ()
        return readable_name(beneath[0]) if beneath else ""

    @property
    def size(self) -> int:
        with suppress(OSError):
            return self.path.stat().st_size
        return 0


def find_files(paths: Iterable[Path]) -> Iterator[InputFile]:
    """Files in the order named, and those of a folder in the order of their names."""
    for named in paths:
        for path in [named] if named == STDIN or named.exists() else _matches(named):
            if path != STDIN and path.is_dir():
                yield from (InputFile(file, path) for file in _walk(path, set()))
            elif not (path.name.startswith("~$") and _is_lock_file(path)):
                yield InputFile(path)


def readable_name(name: str) -> str:
    """A zip from Chinese Windows unpacks elsewhere to names that are still in GBK."""
    return "/".join(
        os.fsencode(part).decode("gb18030", "backslashreplace") if _UNDECODED.search(part) else part
        for part in name.split("/")
    )


def _matches(pattern: Path) -> list[Path]:
    """Windows' shells leave wildcards to the program."""
    # Brackets are more often part of a name, as in `[2024]作业`, than a set of characters.
    for spelling in (str(pattern).replace("[", "[[]"), str(pattern)):
        if matches := glob.glob(spelling, recursive=True):  # noqa: PTH207
            return sorted(map(Path, matches))
    raise InputError("there is no file or folder {path}", path=pattern)


def is_report(path: Path) -> bool:
    """Whether it is one of our own reports, which quotes the very texts that it lies among."""
    with suppress(OSError):
        if path.suffix.lower() in REPORT_EXTENSIONS and path.is_file():
            with path.open("rb") as file:
                return bool(_REPORT_START.match(file.read(1024)))
    return False


def _is_lock_file(path: Path) -> bool:
    """A shell's `*.docx` also names the small file that Word keeps beside an open document."""
    return path.stat().st_size < 1024


def _walk(folder: Path, visited: set[Path]) -> Iterator[Path]:
    """Also yields what cannot be opened, so that the reader names it."""
    if (real := folder.resolve()) in visited:
        return
    visited.add(real)
    try:
        entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
    except OSError:
        yield folder
        return
    if any(entry.name == _INDEX_CATALOG for entry in entries):
        return
    for entry in entries:
        if _is_hidden(entry):
            continue
        path = folder / entry.name
        if os.path.isdir(entry):  # noqa: PTH112
            yield from _walk(path, visited)
        elif (os.path.isfile(entry) and not is_report(path)) or not path.exists():  # noqa: PTH113
            yield path


def _is_hidden(entry: os.DirEntry[str]) -> bool:
    if entry.name.startswith((".", "~$")) or entry.name.lower() in _SYSTEM_FILES:
        return True
    attributes = getattr(entry.stat(follow_symlinks=False), "st_file_attributes", 0)
    return bool(attributes & stat.FILE_ATTRIBUTE_HIDDEN)
