"""Keeps a courier running for each subscription."""

import secrets
import threading
import time

from wenheng.core.errors import InputError
from wenheng.core.messages import speaking, tr
from wenheng.service.database import Database
from wenheng.service.items import Item
from wenheng.service.learning.labels import Labels
from wenheng.service.push.courier import Courier
from wenheng.service.push.destination import Failure
from wenheng.service.push.outbox import Outbox, Push
from wenheng.service.push.sender import Pacer, compose, kind_of, send
from wenheng.service.push.subscriptions import Subscription, Subscriptions, Terms, no_subscription


class Dispatch:
    def __init__(self, database: Database, labels: Labels) -> None:
        self.subscriptions = Subscriptions(database)
        self.outbox = Outbox(database)
        self._labels = labels
        self._pacer = Pacer()
        self._changing = threading.Lock()  # Held for every change to the subscriptions.
        self._couriers: dict[int, Courier] = {}
        self._testing: dict[int, threading.Lock] = {}

    def start(self) -> None:
        for subscription in self.subscriptions.all():
            self._start_courier(subscription.id)

    def stop(self) -> None:
        for number in list(self._couriers):
            self._stop_courier(number)

    def wake(self) -> None:
        for courier in list(self._couriers.values()):
            courier.worker.wake()

    def subscribe(self, terms: Terms) -> Subscription:
        self._check(terms)
        with self._changing:
            subscription = self.subscriptions.add(terms)
            self._start_courier(subscription.id)
        return subscription

    def change(self, number: int, terms: Terms) -> Subscription:
        self._check(terms)
        with self._changing:
            subscription = self.subscriptions.change(number, terms)
        self.courier(number).hurry()
        return subscription

    def unsubscribe(self, number: int) -> None:
        with self._changing:
            self.subscriptions.remove(number)
            self._stop_courier(number)

    def test(self, number: int) -> Failure | None:
        """Send a test message now, outside the outbox but within the bot's rate."""
        to = self.subscriptions.get(number)
        label = to.terms.labels[0]
        with speaking(to.terms.language):
            text = tr("This is a test message.")
        push = Push(Item(0, "test", text, "", "", int(time.time()), label, True), 0, number, label)
        # A key of its own, or a receiver would drop every test after the first.
        once = to._replace(key=f"test-{secrets.token_hex(8)}")
        # A queue of tests would take the turns of the pushes.
        testing = self._testing.setdefault(number, threading.Lock())
        if not testing.acquire(blocking=False):
            raise InputError("A test of this subscription is still waiting for its answer.")
        try:
            with self._pacer.turn(to.terms):
                return send(once, compose(once, [push]))
        finally:
            testing.release()

    def gone(self, seq: int) -> list[str]:
        """The names of the subscriptions from which an item's push can no longer be recalled."""
        # In this order, since a push is recorded as sent before its courier lets go of it.
        pushes = [push for courier in list(self._couriers.values()) for push in courier.sending]
        pushes += [push for push in self.outbox.of_items([seq]) if push.state == "sent"]
        numbers = {push.subscription for push in pushes if push.item.seq == seq}
        return [to.terms.name for to in self.subscriptions.all() if to.id in numbers]

    def courier(self, number: int) -> Courier:
        if courier := self._couriers.get(number):
            return courier
        raise no_subscription(number)

    def _check(self, terms: Terms) -> None:
        self._labels.check_topics(terms.labels)
        if kind_of(terms.url) not in (None, terms.kind):
            raise InputError(
                "This is the address of another kind of bot. Choose that as the destination."
            )

    def _start_courier(self, number: int) -> None:
        courier = Courier(number, self.subscriptions, self.outbox, self._labels, self._pacer)
        self._couriers[number] = courier
        courier.worker.start()

    def _stop_courier(self, number: int) -> None:
        self._couriers.pop(number).worker.stop()
