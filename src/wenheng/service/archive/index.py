"""The full-text index of the items, in a database of its own that follows the service's.

Ingest never waits for it. It catches up in the background and before every read, from the new
items and the `changes` table. It holds nothing else, so a lost or stale one is simply rebuilt.
"""

import json
import threading
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from wenheng.core.errors import StoredFileError
from wenheng.core.messages import tr
from wenheng.service.archive.terms import TERMS_VERSION, content_term, facet, spaced
from wenheng.service.database import AMONG, Database, Transaction, put_setting
from wenheng.service.folder import Folder
from wenheng.service.items import Items, content_of
from wenheng.service.learning.labels import Label, Labels
from wenheng.service.worker import Worker, log
from wenheng.text.analyzer import Analyzer

INDEX_NAME = "search.db"
BLOCK_ROWS = 5000
LOOK_SECONDS = 0.25
# While more than this many items come between two looks, ingest has the processor to itself.
BURST_ITEMS = 400

EVERY, JUDGED, PUSHED = map(facet, ("item", "judged", "pushed"))
_SCHEMA = """
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE VIRTUAL TABLE entries USING fts5(terms, tokenize = 'porter ascii', columnsize = 0)
"""
# As one value: each row fetched gives up the GIL, and beside a busy thread must wait for it.
_ROWS = (
    "SELECT json_group_array(json_array(seq, title, text, label, source, pushed)) "
    f"FROM items WHERE seq {AMONG} AND NOT deleted"
)


class _Progress(NamedTuple):
    """The last item and the last change."""

    item: int = 0
    change: int = 0


class ItemIndex:
    def __init__(
        self, folder: Folder, database: Database, labels: Labels, analyzer: Analyzer
    ) -> None:
        self.worker = Worker("indexing items", self._step)
        self.analyzer = analyzer
        self._database, self._items, self._labels = database, Items(database), labels
        self._lock = threading.Lock()
        self._last_seen = 0
        self._origin = [database.setting("identity"), analyzer.version, TERMS_VERSION]
        try:
            self._open(folder)
        except StoredFileError:
            log.warning(tr("the search index is damaged or out of date, and is being rebuilt"))
            for file in folder.path.glob(f"{INDEX_NAME}*"):
                file.unlink()
            self._open(folder)

    def close(self) -> None:
        self._entries.close()

    def catch_up(self) -> int:
        """Follow all that was stored before this call. Gives the last item that it has."""
        goal = self._latest()
        while self._done.item < goal.item or self._done.change < goal.change:
            self._follow_block()
        return self._done.item

    def matching(self, query: str, seqs: range, count: int, offset: int = 0) -> list[int]:
        """Those of `seqs` that match an FTS5 query, newest first. A count of -1 is all."""
        page = f"SELECT rowid {_within(seqs)} ORDER BY rowid DESC LIMIT ? OFFSET ?"
        found = f"SELECT json_group_array(rowid) FROM ({page})"
        return sorted(json.loads(self._entries.value(found, (query, count, offset))), reverse=True)

    def count(self, query: str, seqs: range) -> int:
        return int(self._entries.value(f"SELECT count(*) {_within(seqs)}", [query]))

    def _open(self, folder: Folder) -> None:
        self._entries = Database(folder.private(INDEX_NAME), [_SCHEMA])
        origin, *done = self._entries.setting("progress") or [self._origin]
        self._done, latest = _Progress(*done), self._latest()
        oldest = self._database.value("SELECT min(id) FROM changes") or latest.change + 1
        # After a restore from a backup, either database may be ahead of the other.
        in_step = (
            self._done.item <= latest.item and oldest - 1 <= self._done.change <= latest.change
        )
        if done and not (origin == self._origin and in_step):
            self._entries.close()
            raise StoredFileError(INDEX_NAME)

    def _latest(self) -> _Progress:
        change = self._database.value("SELECT seq FROM sqlite_sequence WHERE name = 'changes'")
        return _Progress(self._items.last(), change or 0)

    def _step(self) -> float:
        latest = self._latest()
        arrived, self._last_seen = latest.item - self._last_seen, latest.item
        if self._done == latest or arrived > BURST_ITEMS:
            return LOOK_SECONDS
        self._follow_block()
        return 0

    def _follow_block(self) -> None:
        with self._lock:
            done, latest = self._done, self._latest()
            if done == latest:
                return
            reached = _Progress(
                min(latest.item, done.item + BLOCK_ROWS),
                min(latest.change, done.change + BLOCK_ROWS),
            )
            changes = self._database.rows(
                "SELECT item, text FROM changes WHERE id > ? AND id <= ?",
                (done.change, reached.change),
            )
            with self._labels.changing:  # Waits for the last of those changes to reach `judged`.
                judged = self._labels.judged
            stale = {seq for seq, _ in changes if seq and seq <= done.item}
            for text in {text for _, text in changes if text}:
                stale.update(self.matching(content_term(text), range(done.item + 1), -1))
            seqs = [*sorted(stale), *range(done.item + 1, reached.item + 1)]
            with self._entries.write() as transaction:
                _remove(transaction, stale)
                for start in range(0, len(seqs), BLOCK_ROWS):
                    self._add(transaction, seqs[start : start + BLOCK_ROWS], judged)
                put_setting(transaction, "progress", [self._origin, *reached])
            self._done = reached
            if changes:
                self._database.execute("DELETE FROM changes WHERE id <= ?", [reached.change])

    def _add(
        self, transaction: Transaction, seqs: Sequence[int], judged: Mapping[str, Label]
    ) -> None:
        rows = json.loads(self._database.value(_ROWS, [json.dumps(seqs)]))
        contents = [content_of(title, text) for _, title, text, *_ in rows]
        entries: list[object] = []
        for (seq, _, _, label, source, pushed), content, words in zip(
            rows, contents, spaced(contents, self.analyzer), strict=True
        ):
            topic = facet("label", judged.get(content, label) or "")
            entries += (
                seq,
                (
                    f"{words} {EVERY} {topic} {facet('source', source)} {content_term(content)} "
                    f"{JUDGED * (content in judged)} {PUSHED * pushed}"
                ),
            )
        if rows:  # One statement, since each writes a segment that must later be merged.
            marks = ",".join(["(?, ?)"] * len(rows))
            transaction.execute(f"INSERT INTO entries (rowid, terms) VALUES {marks}", entries)


def _remove(transaction: Transaction, seqs: Collection[int]) -> None:
    transaction.execute(f"DELETE FROM entries WHERE rowid {AMONG}", [json.dumps(list(seqs))])


def _within(seqs: range) -> str:
    return f"FROM entries(?) WHERE rowid >= {seqs.start} AND rowid < {seqs.stop}"
