"""Sends one message, never faster than its address allows."""

import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import httpx

from wenheng.service import limits
from wenheng.service.errors import RemoteError
from wenheng.service.outbound import exchange
from wenheng.service.push.bots import DingTalk, Feishu, WeCom
from wenheng.service.push.destination import Destination, Failure, Webhook
from wenheng.service.push.outbox import Push
from wenheng.service.push.subscriptions import Kind, Subscription, Terms

DESTINATIONS: dict[Kind, Destination] = {
    "webhook": Webhook(),
    "dingtalk": DingTalk(),
    "wecom": WeCom(),
    "feishu": Feishu(),
}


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


def send(
    client: httpx.Client, to: Subscription, pushes: Sequence[Push]
) -> tuple[Sequence[Push], Failure | None]:
    """Send as many of `pushes` as fit one message. Gives those, and the failure, if any."""
    destination = DESTINATIONS[to.terms.kind]
    message = destination.compose(to, pushes, time.time())
    headers = {"Content-Type": "application/json; charset=utf-8", **message.headers}
    try:
        failure = destination.failure(
            exchange(client, message.url, limit=limits.MEGABYTE, headers=headers, body=message.body)
        )
    except RemoteError as error:
        failure = Failure(str(error))
    return pushes[: message.carried], failure
