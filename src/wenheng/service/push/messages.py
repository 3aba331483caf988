"""What goes to a destination, and what comes of it."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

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


class Destination(Protocol):
    interval: float  # The minimum seconds between two messages to one address.
    capacity: int  # The most pushes in a message.

    def compose(self, to: Subscription, pushes: Sequence[Push], now: float) -> Message: ...

    def failure(self, answer: Answer) -> Failure | None: ...


def status_failure(answer: Answer) -> Failure | None:
    """What the HTTP status alone says."""
    status = answer.status
    if 200 <= status < 300:
        return None
    if 300 <= status < 400:
        return Failure(f"HTTP {status}: redirects are not followed", permanent=True)
    wait = answer.headers.get("retry-after", "")
    temporary = status >= 500 or status in (408, 409, 425, 429)
    return Failure(f"HTTP {status}", not temporary, float(wait) if wait.isdecimal() else 0)
