"""The group-chat bots of DingTalk, WeCom and Feishu: plain-text digests, within their limits."""

import base64
import hmac
import json
import re
from bisect import bisect_right
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

import httpx
import msgspec

from wenheng.core.marks import excerpt
from wenheng.service import limits
from wenheng.service.outbound import Answer
from wenheng.service.push.destination import Destination, Failure, Message
from wenheng.service.push.outbox import Push
from wenheng.service.push.subscriptions import Subscription, Terms

# With a name and a label, at four bytes a character, these let any one item fit WeCom's limit.
HEADLINE_CHARACTERS = 200
LINK_BYTES = 700
_TOO_FAST = "too many messages"
_TOO_LARGE = "the message is too large"
# White space, and controls that could forge a line or reverse the text's direction.
_GAPS = re.compile(r"[\s\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]+")


class Bot(Destination):
    """Messages are evenly spaced, which holds the rate over any window and across a restart."""

    interval = 3.2  # 20 a minute.
    capacity = 100
    byte_limit = 20_000
    code_field = "errcode"
    transient_errors: ClassVar[Mapping[str, str]]
    permanent_errors: ClassVar[Mapping[str, str]]

    def compose(self, to: Subscription, pushes: Sequence[Push], now: float) -> Message:
        entries = [_entry(push) for push in pushes]

        def digest(count: int) -> tuple[str, bytes]:
            heading = _plain(to.terms.name, limits.NAME_CHARACTERS)
            text = "\n\n".join([f"{heading} ({count})" if count > 1 else heading, *entries[:count]])
            return text, msgspec.json.encode(self.body(to.terms, text, now))

        more = range(2, len(entries) + 1)
        count = 1 + bisect_right(more, self.byte_limit, key=lambda n: self.size(*digest(n)))
        return Message(self.address(to.terms, now), {}, digest(count)[1], count)

    def failure(self, answer: Answer) -> Failure | None:
        """The bots refuse with HTTP 200, so anything but a clear success is a failure."""
        try:
            code = str(json.loads(answer.body)[self.code_field])
        except (ValueError, LookupError, TypeError):
            code = ""
        if reason := self.permanent_errors.get(code) or self.transient_errors.get(code):
            return Failure(f"code {code}: {reason}", permanent=code in self.permanent_errors)
        if failure := super().failure(answer):
            return failure
        if code == "0":
            return None
        numeric = re.fullmatch(r"-?\d{1,9}", code)
        return Failure(f"code {code}" if numeric else "the answer is not the bot's usual JSON")

    def body(self, terms: Terms, text: str, now: float) -> dict[str, Any]:
        return {"msgtype": "text", "text": {"content": text}}

    def address(self, terms: Terms, now: float) -> str:
        return terms.url

    def size(self, text: str, body: bytes) -> int:
        """What `byte_limit` is a limit on."""
        return len(body)


class DingTalk(Bot):
    transient_errors: ClassVar = {
        "130101": _TOO_FAST,
        "410100": _TOO_FAST,
        "-1": "the server is busy",
    }
    permanent_errors: ClassVar = {
        "310000": "the bot's keyword, signature or IP address check failed",
        "460101": _TOO_LARGE,
        "400101": "the bot's access token is unknown",
        "400102": "the bot is switched off",
    }

    def address(self, terms: Terms, now: float) -> str:
        if not terms.secret:
            return terms.url
        timestamp = int(now * 1000)
        sign = _signature(terms.secret, f"{timestamp}\n{terms.secret}")
        return str(httpx.URL(terms.url).copy_merge_params({"timestamp": timestamp, "sign": sign}))


class WeCom(Bot):
    byte_limit = 2048
    transient_errors: ClassVar = {"45009": _TOO_FAST}
    permanent_errors: ClassVar = {"40058": _TOO_LARGE, "93000": "the bot's address is not valid"}

    def size(self, text: str, body: bytes) -> int:
        return len(text.encode())


class Feishu(Bot):
    interval = 0.65  # 100 a minute, and so under 5 a second.
    code_field = "code"
    transient_errors: ClassVar = {"11232": _TOO_FAST}
    permanent_errors: ClassVar = {
        "9499": "the bot refused the message's body",
        "19021": "the signature is wrong, or this machine's clock is",
        "19022": "this IP address is not allowed",
        "19024": "the bot's keyword is missing; put it in the subscription's name",
    }

    def body(self, terms: Terms, text: str, now: float) -> dict[str, Any]:
        body = {"msg_type": "text", "content": {"text": text}}
        if terms.secret:
            timestamp = str(int(now))
            body |= {"timestamp": timestamp, "sign": _signature(f"{timestamp}\n{terms.secret}", "")}
        return body


def _signature(key: str, message: str) -> str:
    return base64.b64encode(hmac.digest(key.encode(), message.encode(), "sha256")).decode()


def _entry(push: Push) -> str:
    item = push.item
    headline = _plain(item.title.strip() or item.text, HEADLINE_CHARACTERS)
    line = f"【{_plain(push.label, limits.NAME_CHARACTERS)}】{headline}"
    linked = item.link and len(item.link.encode()) <= LINK_BYTES
    return f"{line}\n{item.link}" if linked else line


def _plain(text: str, length: int) -> str:
    """One line. Even in plain text, bots read `<at ...>`, `<@...>` and `<a ...>` as markup."""
    return excerpt(_GAPS.sub(" ", text).strip().replace("<", "＜"), length)
