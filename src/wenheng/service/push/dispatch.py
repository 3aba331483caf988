"""Keeps a courier running for each subscription."""

import secrets
import threading
import time

from wenheng.core.errors import NotFoundError
from wenheng.service.database import Database
from wenheng.service.items import Item
from wenheng.service.learning.labels import Labels
from wenheng.service.push.courier import Courier
from wenheng.service.push.destination import Failure
from wenheng.service.push.outbox import Outbox, Push
from wenheng.service.push.sender import Pacer, send
from wenheng.service.push.subscriptions import Subscription, Subscriptions, Terms

TEST_TEXT = "这是一条测试消息。This is a test message."


class Dispatch:
    def __init__(self, database: Database, labels: Labels) -> None:
        self.subscriptions = Subscriptions(database)
        self.outbox = Outbox(database)
        self._labels = labels
        self._pacer = Pacer()
        self._changing = threading.Lock()  # Held for every change to the subscriptions.
        self._couriers: dict[int, Courier] = {}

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
        self._labels.check_topics(terms.labels)
        with self._changing:
            subscription = self.subscriptions.add(terms)
            self._start_courier(subscription.id)
        return subscription

    def change(self, number: int, terms: Terms) -> Subscription:
        self._labels.check_topics(terms.labels)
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
        item = Item(0, "test", TEST_TEXT, "", "", int(time.time()), label, True)
        # A key of its own, or a receiver would drop every test after the first.
        once = to._replace(key=f"test-{secrets.token_hex(8)}")
        with self._pacer.turn(to.terms):
            return send(self.courier(number).client, once, [Push(item, 0, number, label)])[1]

    def gone(self, seq: int) -> list[str]:
        """The names of the subscriptions from which an item's push can no longer be recalled."""
        numbers = {
            push.subscription for push in self.outbox.of_items([seq]) if push.state == "sent"
        }
        return [to.terms.name for to in self.subscriptions.all() if to.id in numbers]

    def courier(self, number: int) -> Courier:
        if courier := self._couriers.get(number):
            return courier
        raise NotFoundError(f"there is no subscription {number}")

    def _start_courier(self, number: int) -> None:
        courier = Courier(number, self.subscriptions, self.outbox, self._labels, self._pacer)
        self._couriers[number] = courier
        courier.worker.start()

    def _stop_courier(self, number: int) -> None:
        courier = self._couriers.pop(number)
        courier.worker.stop()
        courier.client.close()
