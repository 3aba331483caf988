"""`Store`: an index's folder. It hands out the latest snapshot, and one change at a time."""

import os
import sqlite3
import threading
import time
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from weakref import WeakSet

from wenheng.core.errors import StoredFileError
from wenheng.core.messages import tr, tr_later
from wenheng.search.storage.catalog import (
    CANNOT_COPY,
    CANNOT_MAKE,
    CANNOT_READ,
    CATALOG,
    Catalog,
    explain,
    explaining_errors,
    locked,
)
from wenheng.search.storage.change import Change, delete_orphans, flush_folder, rebuilt_copy
from wenheng.search.storage.segment import NAME_PATTERN
from wenheng.search.storage.snapshot import Snapshot, settings_of
from wenheng.text.analyzer import Analyzer

_HARMLESS_FILES = {".DS_Store", "Thumbs.db", f"{CATALOG}-journal"}

# Two writes this close together may leave a file with one time: on most disks, and on those that
# count whole seconds.
_TICK_SECONDS, _COARSE_TICK_SECONDS = 0.05, 2.05
# A network share may report an old time, so SQLite is asked this often whatever the time says.
_TRUSTED_SECONDS = 0.01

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
        self._modified: int | None = None
        self._settled_at = self._trusted_until = 0.0
        self._has_orphans = False
        self._snapshot: Snapshot | None = None
        self._stand_in: tuple[Snapshot, Snapshot] | None = None

    def create(self, analyzer: Analyzer, passage_size: int) -> None:
        """Make an empty index unless there is one."""
        with explaining_errors(self.folder, CANNOT_MAKE):
            if self.folder.is_file():
                raise StoredFileError(
                    "{path} is a file, and an index is a folder", path=self.folder
                )
            self.folder.mkdir(parents=True, exist_ok=True)
            names = {path.name for path in self.folder.iterdir()} - _HARMLESS_FILES
            if names <= {CATALOG}:
                with closing(Catalog(self.folder, create=True)) as catalog:
                    if catalog.is_blank():
                        catalog.create(settings_of(analyzer, passage_size))
                        flush_folder(self.folder.parent)
            elif CATALOG not in names and not any(self.folder.glob(NAME_PATTERN)):
                raise StoredFileError(
                    "{path} holds other files and no index; name a new or empty folder",
                    path=self.folder,
                )

    def latest(self, *, ask: bool = False) -> Snapshot:
        """The last commit of any process. While there is no new one, this is one `stat`.

        A writer must `ask` SQLite, whatever the catalog's time says.
        """
        with self._lock:
            if ask:
                self._trusted_until = 0.0
            try:
                return self._refresh()
            except (sqlite3.Error, OSError) as error:
                raise explain(error, self.folder, CANNOT_READ) from error

    @contextmanager
    def changing(self) -> Iterator[Change]:
        """A change that is durable when the block ends. It waits for any other writer.

        The block may read from the caller's own files or database, so its errors pass unchanged.
        """
        with ExitStack() as cleanup:
            with explaining_errors(self.folder):
                cleanup.callback(self._tidy)
                catalog = cleanup.enter_context(locked(self.folder, self.timeout))
            change = Change(catalog, self.latest(ask=True))
            cleanup.callback(change.release)
            yield change
            with explaining_errors(self.folder):
                change.commit()

    def searchable(self) -> Snapshot:
        """`latest`, rebuilt first if it is of an older format or another analysis version."""
        while (snapshot := self.latest()).is_outdated:
            if not all(os.access(path, os.W_OK) for path in (self.folder, self._catalog_path)):
                return self._stand_in_for(snapshot)
            del snapshot  # Or Windows could not delete its files.
            try:
                with self.changing():
                    pass
            except StoredFileError as error:
                message = tr_later("this release must rebuild the index first, but {error}")
                raise type(error)(message, error=error) from error
        return snapshot

    def close(self) -> None:
        with self._lock:
            self._disconnect()
        if self._has_orphans:
            self._has_orphans = not delete_orphans(self.folder)

    def _tidy(self) -> None:
        """After a change. Moving on to its snapshot first unmaps the files that it dropped."""
        with suppress(StoredFileError):
            self.latest(ask=True)
        self._has_orphans = not delete_orphans(self.folder)

    def _stand_in_for(self, outdated: Snapshot) -> Snapshot:
        """Searching needs no write permission, so this process rebuilds a copy for itself."""
        with self._lock:
            if self._stand_in and self._stand_in[0] is outdated:
                return self._stand_in[1]
            with explaining_errors(self.folder, CANNOT_COPY):
                copy = rebuilt_copy(outdated)
            self._stand_in = outdated, copy
        warnings.warn(
            tr(
                "the index {path} is from another release and cannot be written, so each "
                "process rebuilds a temporary copy; to save that time, rebuild it where it can be",
                path=self.folder,
            ),
            stacklevel=4,
        )
        return copy

    def _refresh(self) -> Snapshot:
        """SQLite takes longer to say that nothing has changed than a short query takes.

        So it is not asked while the catalog keeps a time that no later write could give it.
        """
        # The folder may have been made anew, and a connection must not be used across a fork.
        try:
            status = os.stat(self._catalog_path)  # noqa: PTH116
            identity, modified = (status.st_ino, os.getpid()), status.st_mtime_ns
        except (FileNotFoundError, NotADirectoryError):
            identity, modified = None, 0
        now = time.monotonic()
        if self._catalog is None or identity != self._identity:
            self._disconnect()
            self._catalog, self._identity = Catalog(self.folder), identity
        if modified != self._modified:
            tick = _TICK_SECONDS if modified % 10**9 else _COARSE_TICK_SECONDS
            self._modified, self._settled_at, self._trusted_until = modified, now + tick, 0.0
        elif self._snapshot and now < self._trusted_until:
            return self._snapshot
        if self._snapshot is None or self._catalog.version() != self._version:
            with self._catalog.reading() as contents:
                self._snapshot = Snapshot(self.folder, contents, self._snapshot)
                self._version = self._catalog.version()
        if now > self._settled_at:
            self._trusted_until = now + _TRUSTED_SECONDS
        return self._snapshot

    def _disconnect(self) -> None:
        if self._catalog:
            self._catalog.close()
        self._catalog = self._snapshot = self._stand_in = self._modified = None
