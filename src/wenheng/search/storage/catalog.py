"""The SQLite file that says what an index consists of. Its commit is the index's commit.

SQLite also keeps writers apart, and tells readers that something has changed. It runs with a
rollback journal, because a write-ahead log cannot be read from a read-only folder.
"""

import json
import os
import sqlite3
import time
import zlib
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

from wenheng.core.errors import NewerFormatError, StoredFileError
from wenheng.core.foreign_errors import os_reason
from wenheng.core.messages import tr_later
from wenheng.search.storage.segment import NAME_PATTERN, SegmentEntry, damaged

FORMAT_VERSION = 2
CATALOG = "catalog.sqlite3"
_APPLICATION_ID = int.from_bytes(b"WHIX")
_SCHEMA = (
    f"PRAGMA application_id = {_APPLICATION_ID}",
    "CREATE TABLE state (settings TEXT NOT NULL, checksum INTEGER NOT NULL)",
    "INSERT INTO state VALUES ('', 0)",
    "CREATE TABLE segments (name TEXT PRIMARY KEY, checksum INTEGER NOT NULL,"
    " removed BLOB NOT NULL) WITHOUT ROWID",
)
# Readers and a commit wait for each other only for moments, unless a process is stuck.
_COMMIT_SECONDS = 30
_RETRY_SECONDS = 0.002
_DAMAGE = ("SQLITE_CORRUPT", "SQLITE_NOTADB", "SQLITE_ERROR")

CANNOT_MAKE = tr_later("cannot make the index {path}: {reason}")
CANNOT_READ = tr_later("cannot read the index {path}: {reason}")
CANNOT_CHANGE = tr_later("cannot change the index {path}: {reason}")
CANNOT_COPY = tr_later("cannot make a temporary copy of the index {path}: {reason}")


class Contents(NamedTuple):
    """`settings` is JSON: the analyzer's, the size of passages, and the terms' version.

    `entries` are sorted.
    """

    settings: str
    entries: Sequence[SegmentEntry]

    @property
    def checksum(self) -> int:
        rows = [(name, checksum, removed.hex()) for name, checksum, removed in self.entries]
        return zlib.crc32(json.dumps(rows).encode(), zlib.crc32(self.settings.encode()))


class Catalog:
    """One connection. Use it from one thread at a time, inside `explaining_errors`."""

    def __init__(self, folder: Path, *, create: bool = False) -> None:
        self.folder = folder
        self.path = folder / CATALOG
        if not (create or self.path.is_file()):
            raise self._absent()
        # `as_uri` would make a host of the server in a Windows share's path, which SQLite refuses.
        self._connection = sqlite3.connect(
            f"file:{quote(os.fsencode(self.path), safe='')}?mode={'rwc' if create else 'rw'}",
            timeout=_COMMIT_SECONDS,
            uri=True,
            isolation_level=None,
            check_same_thread=False,
        )

    def close(self) -> None:
        self._connection.close()

    def version(self) -> int:
        """Differs from the last call's if another connection has committed since."""
        return int(self._one("PRAGMA data_version"))

    @contextmanager
    def reading(self) -> Iterator[Contents]:
        """The contents. No commit, and so no deletion of their files, happens inside the block."""
        self._connection.execute("BEGIN")
        try:
            yield self.contents()
        finally:
            self._connection.rollback()

    def lock(self, timeout: float) -> None:
        """Become the one writer, until `commit` or `close`."""
        # EXTRA also flushes the journal's deletion, which is the moment of the commit.
        self._connection.execute("PRAGMA synchronous = EXTRA")
        # On macOS, a plain flush leaves the data in the drive's cache.
        self._connection.execute("PRAGMA fullfsync = ON")
        # Python does the waiting, since Ctrl-C cannot interrupt SQLite's.
        self._connection.execute("PRAGMA busy_timeout = 0")
        deadline = time.monotonic() + timeout
        while not self._connection.in_transaction:
            try:
                self._connection.execute("BEGIN IMMEDIATE")
            except sqlite3.OperationalError as error:
                if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() >= deadline:
                    raise
                time.sleep(_RETRY_SECONDS)
        self._connection.execute(f"PRAGMA busy_timeout = {1000 * _COMMIT_SECONDS}")

    def is_blank(self) -> bool:
        """Whether making the index never finished, or never began."""
        return not self._one("SELECT count(*) FROM sqlite_master")

    def create(self, settings: str) -> None:
        """Fill a blank catalog, unless another process does so first."""
        self.lock(_COMMIT_SECONDS)
        if self.is_blank():
            for statement in _SCHEMA:
                self._connection.execute(statement)
            self.commit(Contents("", []), Contents(settings, []))

    def contents(self) -> Contents:
        if self._one("PRAGMA application_id") != _APPLICATION_ID:
            raise self._absent()
        if (version := self._one("PRAGMA user_version")) > FORMAT_VERSION:
            raise NewerFormatError(
                "the index {path} has the newer format {version}, and this release reads "
                "up to {newest}; upgrade wenheng",
                path=self.folder,
                version=version,
                newest=FORMAT_VERSION,
            )
        try:
            [(settings, checksum)] = self._connection.execute("SELECT * FROM state")
            rows = self._connection.execute("SELECT * FROM segments")
            contents = Contents(settings, sorted(SegmentEntry(*row) for row in rows))
            if contents.checksum == checksum:
                return contents
        except (ValueError, TypeError, AttributeError):  # Damage can give a cell any type.
            pass
        raise damaged(self.path)

    def commit(self, old: Contents, new: Contents) -> None:
        run = self._connection.executemany
        gone, added = set(old.entries) - set(new.entries), set(new.entries) - set(old.entries)
        run("DELETE FROM segments WHERE name = ?", [(entry.name,) for entry in gone])
        run("INSERT INTO segments VALUES (?, ?, ?)", added)
        run("UPDATE state SET settings = ?, checksum = ?", [(new.settings, new.checksum)])
        # An older index is rebuilt by its first change, so this is also the moment of migration.
        self._connection.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
        self._connection.execute("COMMIT")

    def _one(self, query: str) -> Any:
        return self._connection.execute(query).fetchall()[0][0]

    def _absent(self) -> StoredFileError:
        if self.folder.is_dir() and any(self.folder.glob(NAME_PATTERN)):
            return damaged(self.path)
        return StoredFileError(
            "there is no index at {path}", path=self.folder, advice="make one with {create:=True}"
        )


@contextmanager
def locked(folder: Path, timeout: float) -> Iterator[Catalog]:
    """A catalog that no one else writes to inside the block."""
    with closing(Catalog(folder)) as catalog:
        catalog.lock(timeout)
        yield catalog


@contextmanager
def explaining_errors(folder: Path, failure: str = CANNOT_CHANGE) -> Iterator[None]:
    """Turn what SQLite and the system raise into the library's errors."""
    try:
        yield
    except (sqlite3.Error, OSError) as error:
        raise explain(error, folder, failure) from error


def explain(error: sqlite3.Error | OSError, folder: Path, failure: str) -> StoredFileError:
    if isinstance(error, OSError):
        return StoredFileError(failure, path=folder, reason=os_reason(error))
    code = getattr(error, "sqlite_errorname", "SQLITE_CORRUPT")
    if code.startswith("SQLITE_BUSY"):
        return StoredFileError(
            "another writer is changing the index {path}; try again later", path=folder
        )
    if code.startswith(_DAMAGE):
        return damaged(folder / CATALOG)
    return StoredFileError(failure, path=folder, reason=error)
