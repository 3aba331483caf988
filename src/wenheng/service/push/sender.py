"""Sends one message, never faster than its address allows."""

import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from wenheng.service import limits
from wenheng.service.errors import NoAnswerError, RemoteError
from wenheng.service.outbound import exchange
from wenheng.service.push.bots import Bot, DingTalk, Feishu, WeCom
from wenheng.service.push.destination import Cause, Destination, Failure, Message, Webhook
from wenheng.service.push.outbox import Push
from wenheng.service.push.subscriptions import Kind, Subscription, Terms

DESTINATIONS: dict[Kind, Destination] = {
    "webhook": Webhook(),
    "dingtalk": DingTalk(),
    "wecom": WeCom(),
    "feishu": Feishu(),
}


def kind_of(url: str) -> Kind | None:
    """The kind of bot that an address is known to belong to."""
    address = url.partition("://")[2].lower()
    bots = ((kind, each) for kind, each in DESTINATIONS.items() if isinstance(each, Bot))
    return next((kind for kind, bot in bots if address.startswith(bot.addresses)), None)


class Pacer:
    """Rate-limits all senders to one address: subscriptions may share a bot."""

    def __init__(self) -> None:
        # The process before this one may have sent a message just now.
        self._started = time.monotonic()
        self._locks: dict[str, threading.Lock] = {}
        self._last_ended: dict[str, float] = {}

    @contextmanager
    def turn(self, terms: Terms) -> Iterator[None]:
        """Waits from the end of the last turn, so that a slow request cannot close the gap."""
        interval = DESTINATIONS[terms.kind].interval
        if not interval:
            yield
            return
        with self._locks.setdefault(terms.url, threading.Lock()):
            free = self._last_ended.get(terms.url, self._started) + interval
            time.sleep(max(0, free - time.monotonic()))
            try:
                yield
            finally:
                self._last_ended[terms.url] = time.monotonic()


def compose(to: Subscription, pushes: Sequence[Push]) -> Message:
    """With as many of `pushes` as fit."""
    return DESTINATIONS[to.terms.kind].compose(to, pushes, time.time())


def send(to: Subscription, message: Message) -> Failure | None:
    headers = {"Content-Type": "application/json; charset=utf-8", **message.headers}
    try:
        answer = exchange(message.url, limit=limits.MEGABYTE, headers=headers, body=message.body)
    except RemoteError as error:
        return Failure(
            error.reason, Cause.SILENCE if isinstance(error, NoAnswerError) else Cause.OUTAGE
        )
    return DESTINATIONS[to.terms.kind].failure(answer)
