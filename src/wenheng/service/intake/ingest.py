"""Classifies items, and stores them in one transaction with the pushes that they are due."""

import time
from collections.abc import Sequence
from itertools import repeat

import numpy as np

from wenheng.core.arrays import Array
from wenheng.service.database import Database, Transaction, insert_new
from wenheng.service.items import API_SOURCE, Items, NewItem, content_of
from wenheng.service.learning.labels import Labels
from wenheng.service.learning.model import Model, Verdicts
from wenheng.service.learning.trainer import Trainer
from wenheng.service.push.dispatch import Dispatch
from wenheng.service.push.outbox import enqueue
from wenheng.service.worker import Worker

RELEASED_AT_ONCE = 2000
_ITEMS = "items (id, text, title, url, received, label, pushable, source)"


class Ingest:
    def __init__(
        self, database: Database, labels: Labels, trainer: Trainer, dispatch: Dispatch
    ) -> None:
        self.releaser = Worker("releasing held items", self._release)
        self._database, self._items, self._labels = database, Items(database), labels
        self._trainer, self._dispatch = trainer, dispatch

    def add(self, items: Sequence[NewItem], *, push: bool = True, source: str = API_SOURCE) -> int:
        """Gives the number that were new. Of items with one id, the first ever received stays."""
        ids = [item["id"] for item in items]
        texts = [item["text"] for item in items]
        titles = [item.get("title") or "" for item in items]
        urls = [item.get("url") or "" for item in items]
        contents = list(map(content_of, titles, texts) if any(titles) else map(str.strip, texts))
        model = self._trainer.model
        verdicts = model.verdicts(contents, self._labels.judged)
        with self._database.write() as transaction:
            if model is not self._trainer.model:  # A topic may have been renamed meanwhile.
                model = self._trainer.model
                verdicts = model.verdicts(contents, self._labels.judged)
            labels = verdicts.labels.tolist()
            # Read under the lock, so that times are in the order of `seq`.
            now, pushable = repeat(int(time.time())), repeat(int(push))
            rows = list(zip(ids, texts, titles, urls, now, labels, pushable, repeat(source)))
            last = transaction.execute("SELECT coalesce(max(seq), 0) FROM items").fetchone()[0]
            added = insert_new(transaction, _ITEMS, rows)
            if added < len(rows):
                verdicts = _take(verdicts, _positions_stored(transaction, ids, last))
            if not model.ready:
                transaction.execute("INSERT INTO held SELECT seq FROM items WHERE seq > ?", [last])
            elif push:
                self._enqueue(transaction, model, verdicts, last + 1 + np.arange(added))
        self._dispatch.wake()
        if not model.ready:
            self.releaser.wake()  # A ready model may have come while these were classified.
        self._trainer.note_items(self._items.count())
        return added

    def held(self) -> int:
        return int(self._database.value("SELECT count(*) FROM held"))

    def _release(self) -> float | None:
        """Label held items again with the ready model, and write the pushes that they are due."""
        model = self._trainer.model
        if not model.ready:
            return None
        held = self._database.rows("SELECT item FROM held LIMIT ?", [RELEASED_AT_ONCE])
        items = self._items.at(seq for (seq,) in held)
        if not items:
            return None
        verdicts = model.verdicts([item.content for item in items], self._labels.judged)
        pushable = [row for row, item in enumerate(items) if item.pushable]
        seqs = np.array([item.seq for item in items])
        with self._database.write() as transaction:
            if model is not self._trainer.model:
                return 0
            for item, label in zip(items, verdicts.labels.tolist(), strict=True):
                if label != item.first_label:
                    transaction.execute(
                        "UPDATE items SET label = ? WHERE seq = ?", (label, item.seq)
                    )
            transaction.execute("DELETE FROM held WHERE item <= ?", [items[-1].seq])
            self._enqueue(transaction, model, _take(verdicts, pushable), seqs[pushable])
        self._dispatch.wake()
        return 0

    def _enqueue(
        self, transaction: Transaction, model: Model, verdicts: Verdicts, seqs: Array
    ) -> None:
        for to in self._dispatch.subscriptions.all():
            due = verdicts.passing(model.least_scores(to.terms))
            due = due[seqs[due] > to.after_item]
            pushes = zip(seqs[due].tolist(), verdicts.labels[due].tolist(), strict=True)
            enqueue(transaction, to.id, pushes, time.time())


def _take(verdicts: Verdicts, positions: Sequence[int]) -> Verdicts:
    return Verdicts(*(column[list(positions)] for column in verdicts))


def _positions_stored(transaction: Transaction, ids: Sequence[str], last: int) -> list[int]:
    first_position = {item_id: row for row, item_id in reversed(list(enumerate(ids)))}
    stored = transaction.execute("SELECT id FROM items WHERE seq > ? ORDER BY seq", [last])
    return [first_position[item_id] for (item_id,) in stored]
