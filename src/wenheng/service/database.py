"""SQLite: durable transactions one at a time, and reads that wait for none of them."""

import json
import sqlite3
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import Any

from wenheng.core.errors import DamagedFileError, NewerFormatError, StoredFileError
from wenheng.service.schema import UPGRADES

Transaction = sqlite3.Connection
Parameters = Sequence[Any] | Mapping[str, Any]

APPLICATION_ID = int.from_bytes(b"WHsv")
# Keeps the index of a million random ids in memory.
CACHE_KILOBYTES = 96_000
# Batches of random ids dirty the same pages over and over; rare checkpoints write each once.
CHECKPOINT_PAGES = 16_000
ROWS_PER_STATEMENT = 500
_DAMAGE = ("SQLITE_CORRUPT", "SQLITE_NOTADB")
# Its parameter is a JSON list, which may be of any length.
AMONG = "IN (SELECT value FROM json_each(?))"


class Database:
    """`upgrades[n]` brings a file of format n to the latest, in one transaction."""

    def __init__(self, path: Path, upgrades: Sequence[str] = UPGRADES) -> None:
        self.path = path
        self._lock = threading.Lock()
        self._idle_readers: list[sqlite3.Connection] = []
        self._writer = self._connect()
        try:
            self._prepare(upgrades)
        except BaseException:
            self.close()
            raise

    @contextmanager
    def write(self) -> Iterator[Transaction]:
        """A transaction that is on the disk when the block ends, or else never happened."""
        with self._lock, self._naming_damage(), self._writer:
            self._writer.execute("BEGIN IMMEDIATE")
            yield self._writer

    def execute(self, sql: str, parameters: Parameters = ()) -> int:
        """One statement as a transaction. Gives the number of rows that it changed."""
        with self.write() as transaction:
            return transaction.execute(sql, parameters).rowcount

    def rows(self, sql: str, parameters: Parameters = ()) -> list[sqlite3.Row]:
        try:
            reader = self._idle_readers.pop()
        except IndexError:
            reader = self._connect()
        try:
            with self._naming_damage():
                return reader.execute(sql, parameters).fetchall()
        finally:
            self._idle_readers.append(reader)

    def value(self, sql: str, parameters: Parameters = ()) -> Any:
        rows = self.rows(sql, parameters)
        return rows[0][0] if rows else None

    def setting(self, name: str) -> Any:
        return json.loads(self.value("SELECT value FROM settings WHERE name = ?", [name]) or "null")

    def close(self) -> None:
        with self._lock:
            while self._idle_readers:
                self._idle_readers.pop().close()
            self._writer.close()

    def _connect(self) -> sqlite3.Connection:
        connection = sqlite3.connect(
            self.path, timeout=30, isolation_level=None, check_same_thread=False
        )
        connection.row_factory = sqlite3.Row
        return connection

    @contextmanager
    def _naming_damage(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            if getattr(error, "sqlite_errorname", "").startswith(_DAMAGE):
                raise self._damaged() from error
            raise

    def _damaged(self) -> DamagedFileError:
        return DamagedFileError("{path} is damaged; restore it from a backup", path=self.path)

    def _prepare(self, upgrades: Sequence[str]) -> None:
        try:
            version = self.value("PRAGMA user_version")
            empty = not self.value("SELECT count(*) FROM sqlite_master")
            # Every page is read now, or items could be accepted into a file that has lost others.
            whole = self.value("PRAGMA quick_check(1)") == "ok"
        except sqlite3.DatabaseError as error:
            raise self._damaged() from error
        if not empty and self.value("PRAGMA application_id") != APPLICATION_ID:
            raise StoredFileError("{path} is not a database of wenheng's service", path=self.path)
        if version > len(upgrades):
            raise NewerFormatError(
                "{path} has the newer schema {version}, and this release reads up to {known}; "
                "upgrade wenheng",
                path=self.path,
                version=version,
                known=len(upgrades),
            )
        if not whole:
            raise self._damaged()
        try:
            self._writer.executescript(
                "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;"
                # On macOS, a plain fsync leaves the data in the drive's cache.
                "PRAGMA fullfsync = ON;"
                "PRAGMA temp_store = MEMORY;"
                f"PRAGMA cache_size = -{CACHE_KILOBYTES};"
                f"PRAGMA wal_autocheckpoint = {CHECKPOINT_PAGES};"
            )
            if version < len(upgrades):
                self._writer.executescript(
                    f"BEGIN IMMEDIATE; {upgrades[version]};"
                    f"PRAGMA application_id = {APPLICATION_ID};"
                    f"PRAGMA user_version = {len(upgrades)}; COMMIT;"
                )
        except sqlite3.Error as error:
            raise StoredFileError(
                "cannot bring {path} up to date: {reason}", path=self.path, reason=error
            ) from error


def put_setting(transaction: Transaction, name: str, value: object) -> None:
    transaction.execute("REPLACE INTO settings VALUES (?, ?)", (name, json.dumps(value)))


def insert_new(transaction: Transaction, table: str, rows: Sequence[Sequence[Any]]) -> int:
    """Insert the rows whose keys are not taken, and count them. `table` may list its columns.

    `executemany` gives up the GIL for each row, and beside a busy thread waits for it each time.
    """
    inserted = 0
    for start in range(0, len(rows), ROWS_PER_STATEMENT):
        block = rows[start : start + ROWS_PER_STATEMENT]
        marks = ",".join([f"({','.join('?' * len(block[0]))})"] * len(block))
        statement = f"INSERT OR IGNORE INTO {table} VALUES {marks}"
        inserted += transaction.execute(statement, list(chain.from_iterable(block))).rowcount
    return inserted
