"""The group-chat bots of DingTalk, WeCom and Feishu: plain-text digests, within their limits."""

import base64
import hashlib
import hmac
import re
from bisect import bisect_right
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

import httpx
import msgspec

from wenheng.core.marks import excerpt
from wenheng.core.messages import speaking, tr, tr_later
from wenheng.service import limits
from wenheng.service.errors import Reason
from wenheng.service.items import Item
from wenheng.service.outbound import Answer
from wenheng.service.push.destination import (
    Cause,
    Destination,
    Failure,
    Message,
    code_in,
    fields_of,
)
from wenheng.service.push.outbox import Push
from wenheng.service.push.subscriptions import Subscription, Terms

# With a name and a label, at four bytes a character, this lets any one line fit WeCom's limit.
HEADLINE_CHARACTERS = 200
HEADING_BYTES = 4 * limits.NAME_CHARACTERS + len("\n\n")
# A shorter title, such as 快讯, is the name of a column, and says nothing without its text.
SHORTEST_HEADLINE = 8
# White space, and controls that could forge a line or reverse the text's direction.
_GAPS = re.compile(r"[\s\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]+")

Refusal = tuple[Cause, str]
_TOO_FAST = Cause.OUTAGE, tr_later("The bot is getting too many messages (code {code}).")
_TOO_LARGE = Cause.CONTENT, tr_later("The message is too large for the bot (code {code}).")
_CONTENT = Cause.CONTENT, tr_later("The bot refused the item's text or link (code {code}).")
_NO_BOT = Cause.SETUP, tr_later("There is no bot at this address (code {code}).")
_SWITCHED_OFF = Cause.SETUP, tr_later("The bot is switched off (code {code}).")
_UNKNOWN = Cause.UNKNOWN, tr_later("The bot refused the message (code {code}).")


class Bot(Destination):
    """Messages are evenly spaced, which holds the rate over any window and across a restart."""

    interval = 3.2  # 20 a minute.
    capacity = 100
    byte_limit = 20_000
    code_field = "errcode"
    refusals: ClassVar[Mapping[int, Refusal]]
    # How its addresses begin, after the scheme.
    addresses: ClassVar[tuple[str, ...]]

    def compose(self, to: Subscription, pushes: Sequence[Push], now: float) -> Message:
        name = _plain(to.terms.name, limits.NAME_CHARACTERS)
        entries = [self._entry(push) for push in pushes]

        def digest(count: int) -> tuple[str, bytes]:
            with speaking(to.terms.language):
                heading = tr("{name} ({count} items)", name=name, count=count)
            text = "\n\n".join([heading if count > 1 else name, *entries[:count]])
            key = f"{to.key} {[push.id for push in pushes[:count]]} {to.terms.url}"
            return text, msgspec.json.encode(self.body(to.terms, text, key, now))

        more = range(2, len(entries) + 1)
        count = 1 + bisect_right(more, self.byte_limit, key=lambda n: self.size(*digest(n)))
        return Message(self.address(to.terms, now), {}, digest(count)[1], count)

    def wording(self, item: Item) -> str:
        title = item.title.strip()
        return _plain(
            title if len(title) >= SHORTEST_HEADLINE else item.content, HEADLINE_CHARACTERS
        )

    def failure(self, answer: Answer) -> Failure | None:
        """The bots refuse with HTTP 200, so anything but a clear success is a failure."""
        fields = fields_of(answer)
        code, by_status = code_in(fields, self.code_field), super().failure(answer)
        if code and ((refusal := self.refusal(code, fields)) or not by_status):
            cause, message = refusal or _UNKNOWN
            waited = by_status.retry_after if by_status else 0
            return Failure(Reason(message, {"code": code}), cause, waited)
        if by_status or code == 0:
            return by_status
        if answer.cut_short:
            return Failure(answer.cut_short.reason, Cause.SILENCE)
        strange = tr_later("The answer is not one that this kind of bot gives. Check the address.")
        return Failure(Reason(strange), Cause.UNKNOWN)

    def refusal(self, code: int, fields: dict[str, Any]) -> Refusal | None:
        return self.refusals.get(code)

    def body(self, terms: Terms, text: str, key: str, now: float) -> dict[str, Any]:
        """`key` is the same whenever this message is repeated."""
        return {"msgtype": "text", "text": {"content": text}}

    def address(self, terms: Terms, now: float) -> str:
        return terms.url

    def size(self, text: str, body: bytes) -> int:
        """What `byte_limit` is a limit on."""
        return len(body)

    def _entry(self, push: Push) -> str:
        line = f"【{_plain(push.label, limits.NAME_CHARACTERS)}】{self.wording(push.item)}"
        linked = f"{line}\n{push.item.link}" if push.item.link else line
        return linked if HEADING_BYTES + len(linked.encode()) <= self.byte_limit else line


class DingTalk(Bot):
    addresses = ("oapi.dingtalk.com/robot/",)
    refusals: ClassVar = {
        -1: (Cause.OUTAGE, tr_later("The bot's server is busy (code {code}).")),
        310000: (
            Cause.SETUP,
            tr_later("The bot's keyword, signature or IP address check failed (code {code})."),
        ),
        400102: _SWITCHED_OFF,
        460101: _TOO_LARGE,
        **dict.fromkeys((130101, 410100), _TOO_FAST),
        **dict.fromkeys((300005, 400013, 400101, 400106), _NO_BOT),
        **dict.fromkeys(range(430101, 430105), _CONTENT),
    }

    def body(self, terms: Terms, text: str, key: str, now: float) -> dict[str, Any]:
        unique = hashlib.sha256(key.encode()).hexdigest()[:32]
        return super().body(terms, text, key, now) | {"msgUuid": unique}

    def address(self, terms: Terms, now: float) -> str:
        if not terms.secret:
            return terms.url
        timestamp = int(now * 1000)
        sign = _signature(terms.secret, f"{timestamp}\n{terms.secret}")
        return str(httpx.URL(terms.url).copy_merge_params({"timestamp": timestamp, "sign": sign}))


class WeCom(Bot):
    byte_limit = 2048
    addresses = ("qyapi.weixin.qq.com/cgi-bin/webhook/",)
    refusals: ClassVar = {45009: _TOO_FAST, 40058: _TOO_LARGE, 93000: _NO_BOT}

    def size(self, text: str, body: bytes) -> int:
        return len(text.encode())


class Feishu(Bot):
    interval = 0.65  # 100 a minute, and so under 5 a second.
    code_field = "code"
    addresses = ("open.feishu.cn/open-apis/bot/", "open.larksuite.com/open-apis/bot/")
    refusals: ClassVar = {
        9499: _CONTENT,
        11232: _TOO_FAST,
        19001: _NO_BOT,
        19007: _SWITCHED_OFF,
        19021: (
            Cause.SETUP,
            tr_later("The signing secret is wrong, or this machine's clock is (code {code})."),
        ),
        19022: (
            Cause.SETUP,
            tr_later("The bot does not allow this machine's IP address (code {code})."),
        ),
        19024: (
            Cause.SETUP,
            tr_later(
                "The bot's keyword is missing. Put it in the subscription's name (code {code})."
            ),
        ),
    }

    def refusal(self, code: int, fields: dict[str, Any]) -> Refusal | None:
        too_fast = "too many request" in str(fields.get("msg")).lower()
        return _TOO_FAST if too_fast else super().refusal(code, fields)

    def body(self, terms: Terms, text: str, key: str, now: float) -> dict[str, Any]:
        body = {"msg_type": "text", "content": {"text": text}}
        if terms.secret:
            timestamp = str(int(now))
            body |= {"timestamp": timestamp, "sign": _signature(f"{timestamp}\n{terms.secret}", "")}
        return body


def _signature(key: str, message: str) -> str:
    return base64.b64encode(hmac.digest(key.encode(), message.encode(), "sha256")).decode()


def _plain(text: str, length: int) -> str:
    """One line. Even in plain text, bots read `<at ...>`, `<@...>` and `<a ...>` as markup."""
    return excerpt(_GAPS.sub(" ", text).strip().replace("<", "＜"), length)
