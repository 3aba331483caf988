"""A judgement, and all that follows from it for pushes and for training."""

import time
from typing import NamedTuple

from wenheng.core.errors import InputError
from wenheng.core.messages import tr
from wenheng.service.database import Database, Transaction
from wenheng.service.errors import ConflictError
from wenheng.service.items import Item, Items
from wenheng.service.learning.labels import Label, Labels
from wenheng.service.learning.trainer import Trainer
from wenheng.service.push.dispatch import Dispatch
from wenheng.service.push.outbox import enqueue, reconsider

# An item that the reviewer finds to be wanted is pushed late, unless it is older than this.
FRESH_SECONDS = 24 * 3600
# Such a push waits this long, so that the judgement can be undone.
GRACE_SECONDS = 15.0


class Expected(NamedTuple):
    """What a reviewer saw: the judgement that held for the text, if any did."""

    judgement: int | None


class Feedback:
    def __init__(
        self, database: Database, labels: Labels, trainer: Trainer, dispatch: Dispatch
    ) -> None:
        self._database, self._items, self._labels = database, Items(database), labels
        self._trainer, self._dispatch = trainer, dispatch

    def judge(self, subject: Item | str, label: Label, expected: Expected | None = None) -> int:
        """Judge an item or a bare text. Gives the judgement's id.

        With `expected`, it is refused if another reviewer has decided otherwise meanwhile.
        """
        text, seq = (
            (subject.content, subject.seq) if isinstance(subject, Item) else (subject.strip(), None)
        )
        if not text:
            raise InputError("an empty text cannot be judged")

        def settle(transaction: Transaction, text: str, seq: int | None, label: Label) -> None:
            if expected:
                self._check_unchanged(text, label, expected)
            self._settle_pushes(transaction, text, seq, label)

        number = self._labels.judge(text, label, seq, settle)
        self._changed()
        return number

    def undo(self, number: int) -> int | None:
        """Gives the `seq` of the item that was judged, if there is one."""
        seq: int | None = self._database.value("SELECT item FROM judgements WHERE id = ?", [number])
        self._labels.undo(number, self._settle_pushes)
        self._changed()
        return seq

    def holding(self, text: str) -> int | None:
        """The id of the judgement that holds for a text."""
        query = "SELECT max(id) FROM judgements WHERE text = ?"
        number: int | None = self._database.value(query, [text])
        return number

    def _check_unchanged(self, text: str, label: Label, expected: Expected) -> None:
        """Runs within the new judgement's transaction, whose writes these reads do not see."""
        if label is not None and label not in self._labels.topics():
            raise InputError("The topic “{topic}” has been renamed or deleted.", topic=label)
        theirs = self._labels.judged.get(text, label)
        if theirs != label and self.holding(text) != expected.judgement:
            raise ConflictError(
                "Another reviewer has judged this item as “{topic}”. Yours was not saved.",
                topic=theirs or tr("Off topic"),
            )

    def _settle_pushes(
        self, transaction: Transaction, text: str, seq: int | None, label: Label
    ) -> None:
        reconsider(transaction, text, seq)
        if not (seq and label and self._trainer.model.ready):
            return
        now = time.time()
        if any(i.pushable and i.received > now - FRESH_SECONDS for i in self._items.at([seq])):
            for to in self._dispatch.subscriptions.all():
                if label in to.terms.labels and seq > to.after_item:
                    enqueue(
                        transaction, to.id, [(seq, label)], now + GRACE_SECONDS, by_judgement=True
                    )

    def _changed(self) -> None:
        self._trainer.note_judgement()
        self._dispatch.wake()
