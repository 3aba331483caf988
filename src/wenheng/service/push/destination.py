"""Where pushes go: what is sent, and what the answer means. The chat bots are in `bots`."""

import hmac
import json
import re
from abc import ABC, abstractmethod
from collections.abc import Sequence
from enum import Enum, auto
from typing import Any, NamedTuple

import msgspec

from wenheng.core.messages import tr_later
from wenheng.service.errors import Reason
from wenheng.service.items import Item
from wenheng.service.outbound import BAD_STATUS, Answer
from wenheng.service.push.outbox import Push
from wenheng.service.push.subscriptions import Subscription

_FEISHU_REFUSALS = (9499, 11232, *range(19001, 19040))


class Message(NamedTuple):
    url: str
    headers: dict[str, str]
    body: bytes
    # How many of the given pushes it carries, from the first.
    carried: int


class Cause(Enum):
    """What a failure is put down to, which decides what becomes of the message's pushes."""

    OUTAGE = auto()  # The receiver is down or busy. They wait, and so do all others.
    SILENCE = auto()  # As an outage, but the message may have arrived, so it is repeated as it was.
    UNKNOWN = auto()  # It may be one item. They are split, and tried again while others go on.
    CONTENT = auto()  # It is one item. They are split until that one fails alone.
    SETUP = auto()  # They fail, until the subscription is mended and they are retried.


class Failure(NamedTuple):
    """`reason` is in our own words: a server's may repeat the address or the signature."""

    reason: Reason
    cause: Cause
    retry_after: float = 0


class Destination(ABC):
    interval = 0.0  # The minimum seconds between two messages to one address.
    capacity = 1  # The most pushes in a message.

    @abstractmethod
    def compose(self, to: Subscription, pushes: Sequence[Push], now: float) -> Message: ...

    def wording(self, item: Item) -> str:
        """What the receiver sees of an item, by which a repeat is told."""
        return item.content

    def failure(self, answer: Answer) -> Failure | None:
        """What the HTTP status alone says."""
        status = answer.status
        if 200 <= status < 300:
            return None
        if 300 <= status < 400:
            moved = tr_later(
                "The address redirects (HTTP {status}). Give the one that it leads to."
            )
            return Failure(Reason(moved, {"status": status}), Cause.SETUP)
        if status in (408, 425, 429, 502, 503, 504):
            cause = Cause.OUTAGE
        elif status >= 500 or status == 409:
            cause = Cause.UNKNOWN
        else:
            cause = Cause.CONTENT if status == 413 else Cause.SETUP
        wait = answer.headers.get("retry-after", "")
        reason = Reason(BAD_STATUS, {"status": status})
        return Failure(reason, cause, float(wait) if wait.isdecimal() else 0)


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

    def failure(self, answer: Answer) -> Failure | None:
        """Bots, and servers written in their manner, refuse under HTTP 200."""
        if failure := super().failure(answer):
            return failure
        fields = fields_of(answer)
        errcode, code = code_in(fields, "errcode"), code_in(fields, "code")
        if errcode not in (None, 0, 200) or code in _FEISHU_REFUSALS:
            message = tr_later(
                "The receiver refused the message with code {code}. "
                "If it is a chat bot, choose its kind as the destination."
            )
            return Failure(Reason(message, {"code": errcode or code}), Cause.SETUP)
        if code in range(400, 600) or any(fields.get(name) is False for name in ("ok", "success")):
            refused = tr_later("The receiver's answer says that it did not accept the message.")
            return Failure(Reason(refused), Cause.SETUP)
        return None


def fields_of(answer: Answer) -> dict[str, Any]:
    """Those of an answer that is a JSON object. Any other has none."""
    try:
        fields = json.loads(answer.body)
    except (ValueError, RecursionError):
        return {}
    return fields if isinstance(fields, dict) else {}


def code_in(fields: dict[str, Any], name: str) -> int | None:
    """Servers write a code as a number or as a string."""
    code = str(fields.get(name))
    return int(code) if re.fullmatch(r"-?\d{1,9}", code) else None
