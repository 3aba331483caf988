"""`Store`: an index's folder. It hands out the latest snapshot, and one change at a time."""

import os
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from weakref import WeakSet

from wenheng.core.errors import StoredFileError
from wenheng.search.storage.catalog import CATALOG, Catalog, explain, explaining_errors, locked
from wenheng.search.storage.change import Change, delete_orphans, flush_folder
from wenheng.search.storage.segment import NAME_PATTERN
from wenheng.search.storage.snapshot import Snapshot, settings_of
from wenheng.text.analyzer import Analyzer

_HARMLESS_FILES = {".DS_Store", "Thumbs.db", f"{CATALOG}-journal"}

_locks: WeakSet[threading.Lock] = WeakSet()
_locks_guard = threading.Lock()
_held_for_fork = ExitStack()


def _hold_locks() -> None:
    """A fork waits for catalog reads, or the child would inherit our locks and SQLite's, held."""
    _held_for_fork.enter_context(_locks_guard)
    for lock in _locks:
        _held_for_fork.enter_context(lock)


def _release_locks() -> None:
    _held_for_fork.pop_all().close()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_hold_locks, after_in_parent=_release_locks, after_in_child=_release_locks
    )


class Store:
    """Any number of threads may share it."""

    def __init__(self, folder: Path, timeout: float) -> None:
        self.folder = folder
        self.timeout = timeout
        self._catalog_path = str(folder / CATALOG)
        self._lock = threading.Lock()
        with _locks_guard:
            _locks.add(self._lock)
        self._catalog: Catalog | None = None
        self._identity: tuple[int, int] | None = None
        self._version: int | None = None
        self._snapshot: Snapshot | None = None

    def create(self, analyzer: Analyzer, passage_size: int) -> None:
        """Make an empty index unless there is one."""
        with explaining_errors(self.folder, "make"):
            if self.folder.is_file():
                raise StoredFileError(f"{self.folder} is a file, and an index is a folder")
            self.folder.mkdir(parents=True, exist_ok=True)
            names = {path.name for path in self.folder.iterdir()} - _HARMLESS_FILES
            if names <= {CATALOG}:
                with closing(Catalog(self.folder, create=True)) as catalog:
                    if catalog.is_blank():
                        catalog.create(settings_of(analyzer, passage_size))
                        flush_folder(self.folder.parent)
            elif CATALOG not in names and not any(self.folder.glob(NAME_PATTERN)):
                raise StoredFileError(
                    f"{self.folder} holds other files and no index; name a new or empty folder"
                )

    def latest(self) -> Snapshot:
        """The last commit of any process. While there is no new one, this reads one page."""
        with self._lock:
            try:
                return self._refresh()
            except (sqlite3.Error, OSError) as error:
                raise explain(error, self.folder, "read") from error

    @contextmanager
    def changing(self) -> Iterator[Change]:
        """A change that is durable when the block ends. It waits for any other writer.

        The block may read from the caller's own files or database, so its errors pass unchanged.
        """
        with ExitStack() as cleanup:
            with explaining_errors(self.folder, "change"):
                cleanup.callback(delete_orphans, self.folder)
                catalog = cleanup.enter_context(locked(self.folder, self.timeout))
            change = Change(catalog, self.latest())
            yield change
            with explaining_errors(self.folder, "change"):
                change.commit()

    def bring_up_to_date(self) -> None:
        """Rebuild an index of an older format or another analysis version, as every change does."""
        try:
            with self.changing():
                pass
        except StoredFileError as error:
            raise type(error)(f"this release must rebuild the index first, but {error}") from error

    def close(self) -> None:
        with self._lock:
            self._disconnect()

    def _refresh(self) -> Snapshot:
        # The folder may have been made anew, and a connection must not be used across a fork.
        try:
            identity = (os.stat(self._catalog_path).st_ino, os.getpid())  # noqa: PTH116
        except (FileNotFoundError, NotADirectoryError):
            identity = None
        if self._catalog is None or identity != self._identity:
            self._disconnect()
            self._catalog, self._identity = Catalog(self.folder), identity
        if self._snapshot is None or self._catalog.version() != self._version:
            with self._catalog.reading() as contents:
                self._snapshot = Snapshot(self.folder, contents, self._snapshot)
                self._version = self._catalog.version()
        return self._snapshot

    def _disconnect(self) -> None:
        if self._catalog:
            self._catalog.close()
        self._catalog = self._snapshot = None
