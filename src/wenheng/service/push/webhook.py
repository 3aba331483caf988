"""The generic webhook: one signed JSON request for each item."""

import hmac
from collections.abc import Sequence

import msgspec

from wenheng.service.outbound import is_web_url
from wenheng.service.push.messages import Message, status_failure
from wenheng.service.push.outbox import Push
from wenheng.service.push.subscriptions import Subscription


class Webhook:
    interval = 0.0
    capacity = 1
    failure = staticmethod(status_failure)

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
                "url": item.url if is_web_url(item.url) else None,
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
