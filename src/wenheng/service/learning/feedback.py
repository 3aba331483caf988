"""A judgement, and all that follows from it for pushes and for training."""

import time

from wenheng.errors import InputError
from wenheng.service.items import Item
from wenheng.service.learning.labels import Label, Labels
from wenheng.service.learning.trainer import Trainer
from wenheng.service.push.dispatch import Dispatch
from wenheng.service.push.outbox import enqueue, reconsider

# An item that the reviewer finds to be wanted is pushed after all, unless it is old news...
FRESH_SECONDS = 24 * 3600
# ...and only after time to undo a slip of the finger.
GRACE_SECONDS = 15.0


class Feedback:
    def __init__(self, labels: Labels, trainer: Trainer, dispatch: Dispatch) -> None:
        self._labels, self._trainer, self._dispatch = labels, trainer, dispatch

    def judge(self, subject: Item | str, label: Label) -> int:
        """Judge an item or a bare text. Gives the judgement's id."""
        item = subject if isinstance(subject, Item) else None
        text = subject.content if isinstance(subject, Item) else subject.strip()
        if not text:
            raise InputError("an empty text cannot be judged")
        now = time.time()
        with self._labels.judging(text, label, item.seq if item else None) as (transaction, number):
            reconsider(transaction, text, item.seq if item else None)
            fresh = item and item.pushable and item.received > now - FRESH_SECONDS
            if item and label and fresh and self._trainer.model.ready:
                for to in self._dispatch.subscriptions.all():
                    if label in to.terms.labels and item.seq > to.after_item:
                        enqueue(transaction, to.id, [(item.seq, label)], now + GRACE_SECONDS)
        self._changed()
        return number

    def undo(self, number: int) -> None:
        with self._labels.undoing(number) as (transaction, text, seq):
            reconsider(transaction, text, seq)
        self._changed()

    def _changed(self) -> None:
        self._trainer.note_judgement()
        self._dispatch.wake()
