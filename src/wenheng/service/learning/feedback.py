"""A judgement, and all that follows from it for pushes and for training."""

import time

from wenheng.core.errors import InputError
from wenheng.service.database import Transaction
from wenheng.service.items import Item, Items
from wenheng.service.learning.labels import Label, Labels
from wenheng.service.learning.trainer import Trainer
from wenheng.service.push.dispatch import Dispatch
from wenheng.service.push.outbox import enqueue, reconsider

# An item that the reviewer finds to be wanted is pushed late, unless it is older than this.
FRESH_SECONDS = 24 * 3600
# Such a push waits this long, so that the judgement can be undone.
GRACE_SECONDS = 15.0


class Feedback:
    def __init__(self, items: Items, labels: Labels, trainer: Trainer, dispatch: Dispatch) -> None:
        self._items, self._labels = items, labels
        self._trainer, self._dispatch = trainer, dispatch

    def judge(self, subject: Item | str, label: Label) -> int:
        """Judge an item or a bare text. Gives the judgement's id."""
        text, seq = (
            (subject.content, subject.seq) if isinstance(subject, Item) else (subject.strip(), None)
        )
        if not text:
            raise InputError("an empty text cannot be judged")
        number = self._labels.judge(text, label, seq, self._settle_pushes)
        self._changed()
        return number

    def undo(self, number: int) -> None:
        self._labels.undo(number, self._settle_pushes)
        self._changed()

    def _settle_pushes(
        self, transaction: Transaction, text: str, seq: int | None, label: Label
    ) -> None:
        reconsider(transaction, text, seq)
        if not (seq and label and self._trainer.model.ready):
            return
        (item,), now = self._items.at([seq]), time.time()
        if item.pushable and item.received > now - FRESH_SECONDS:
            for to in self._dispatch.subscriptions.all():
                if label in to.terms.labels and seq > to.after_item:
                    enqueue(transaction, to.id, [(seq, label)], now + GRACE_SECONDS)

    def _changed(self) -> None:
        self._trainer.note_judgement()
        self._dispatch.wake()
