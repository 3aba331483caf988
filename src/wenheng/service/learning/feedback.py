"""A judgement, and all that follows from it for pushes and for training."""

import time

from wenheng.core.errors import InputError
from wenheng.service.items import Item, Items
from wenheng.service.learning.labels import JudgementChange, Label, Labels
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
        with self._labels.judging(text, label, seq) as change:
            self._settle_pushes(change)
        self._changed()
        return change.judgement

    def undo(self, number: int) -> None:
        with self._labels.undoing(number) as change:
            self._settle_pushes(change)
        self._changed()

    def _settle_pushes(self, change: JudgementChange) -> None:
        reconsider(change.transaction, change.text, change.item)
        if not (change.item and change.label and self._trainer.model.ready):
            return
        (item,), now = self._items.at([change.item]), time.time()
        if item.pushable and item.received > now - FRESH_SECONDS:
            due = [(item.seq, change.label)]
            for to in self._dispatch.subscriptions.all():
                if change.label in to.terms.labels and item.seq > to.after_item:
                    enqueue(change.transaction, to.id, due, now + GRACE_SECONDS)

    def _changed(self) -> None:
        self._trainer.note_judgement()
        self._dispatch.wake()
