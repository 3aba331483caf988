"""Where pushes go: what is sent, and what the answer means. The chat bots are in `bots`."""

import hmac
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

import msgspec

from wenheng.service.outbound import Answer
from wenheng.service.push.outbox import Push
from wenheng.service.push.subscriptions import Subscription


class Message(NamedTuple):
    url: str
    headers: dict[str, str]
    body: bytes
    # How many of the given pushes it carries, from the first.
    carried: int


class Failure(NamedTuple):
    """`reason` is in our own words: a server's may repeat the address or the signature."""

    reason: str
    permanent: bool = False
    retry_after: float = 0


class Destination(ABC):
    interval = 0.0  # The minimum seconds between two messages to one address.
    capacity = 1  # The most pushes in a message.

    @abstractmethod
    def compose(self, to: Subscription, pushes: Sequence[Push], now: float) -> Message: ...

    def failure(self, answer: Answer) -> Failure | None:
        """What the HTTP status alone says."""
        status = answer.status
        if 200 <= status < 300:
            return None
        if 300 <= status < 400:
            return Failure(f"HTTP {status}: redirects are not followed", permanent=True)
        wait = answer.headers.get("retry-after", "")
        temporary = status >= 500 or status in (408, 409, 425, 429)
        return Failure(f"HTTP {status}", not temporary, float(wait) if wait.isdecimal() else 0)


class Webhook(Destination):
    """One signed JSON request for each item."""

    def compose(self, to: Subscription, pushes: Sequence[Push], now: float) -> Message:
        push, item = pushes[0], pushes[0].item
        key = f"{to.key}-{push.id}"
        body = msgspec.json.encode(
            {
                "key": key,
                "subscription": to.terms.name,
                "id": item.id,
                "label": push.label,
                "text": item.text,
                "title": item.title or None,
                "url": item.link,
                "received": item.received,
            }
        )
        timestamp = str(int(now))
        signature = hmac.digest(to.terms.secret.encode(), f"{timestamp}.".encode() + body, "sha256")
        headers = {
            "Idempotency-Key": key,
            "X-Wenheng-Timestamp": timestamp,
            "X-Wenheng-Signature": f"sha256={signature.hex()}",
        }
        return Message(to.terms.url, headers, body, 1)
