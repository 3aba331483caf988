"""The bots, against servers that keep the rules that their makers publish."""

import base64
import hmac
import json
import time
from itertools import pairwise
from urllib.parse import parse_qs, urlsplit

import httpx
import pytest

from tests.service import stream
from tests.service.conftest import SECRET
from tests.service.remote import Reply
from wenheng.service.items import Item
from wenheng.service.outbound import Answer
from wenheng.service.push.outbox import Push
from wenheng.service.push.sender import DESTINATIONS
from wenheng.service.push.subscriptions import Subscription, Terms

BOTS = ("dingtalk", "wecom", "feishu")


def signature(key, message):
    return base64.b64encode(hmac.digest(key.encode(), message.encode(), "sha256")).decode()


def text_of(body):
    return body["content"]["text"] if body.get("msg_type") == "text" else body["text"]["content"]


def dingtalk(request):
    query = {name: value for name, (value,) in parse_qs(urlsplit(request.path).query).items()}
    fresh = abs(int(query["timestamp"]) / 1000 - time.time()) < 3600
    if not fresh or query["sign"] != signature(SECRET, f"{query['timestamp']}\n{SECRET}"):
        return Reply({"errcode": 310000})
    return Reply({"errcode": 460101 if len(request.body) > 20_000 else "0"})


def wecom(request):
    return Reply({"errcode": 40058 if len(text_of(request.json).encode()) > 2048 else 0})


def feishu(request):
    timestamp = request.json["timestamp"]
    fresh = abs(int(timestamp) - time.time()) < 3600
    if not fresh or request.json["sign"] != signature(f"{timestamp}\n{SECRET}", ""):
        return Reply({"code": 19021})
    return Reply({"code": 9499 if len(request.body) > 20_000 else 0})


def compose(kind, text="球", url="", label="体育", name="n"):
    address = "https://bot.example/send?access_token=k"
    terms = Terms(name=name, labels=[label], kind=kind, url=address, secret=SECRET)
    push = Push(Item(1, "a", text, "", url, 0, label, True), 1, 1, label)
    return DESTINATIONS[kind].compose(Subscription(1, "k", 0, terms), [push], 1_700_000_000)


def test_known_signatures():
    assert compose("dingtalk").url.endswith(
        "?access_token=k&timestamp=1700000000000"
        "&sign=uroalHrWHORz59talE1o26b8HuX2kOp8WlAN91F9Pj0%3D"
    )
    body = json.loads(compose("feishu").body)
    assert body["timestamp"] == "1700000000"
    assert body["sign"] == "giaCP81WKcKmxS0uSLlrqVVwRIDJGES6GpFgEr4g4C4="


@pytest.mark.parametrize(
    ("kind", "rules"), [("dingtalk", dingtalk), ("wecom", wecom), ("feishu", feishu)]
)
def test_a_burst_goes_out_whole_in_digests(desk, remote, kind, rules):
    bot = remote(rules)
    subscription = desk.subscribe(f"{bot.url}/send?key=k", kind=kind)
    items = [
        item | {"url": f"https://a.example/{'x' * 200}"} for item in stream.distinct("体育", 120)
    ]
    desk.post("items", items)
    assert desk.settled(subscription) == {"sent": 120}
    sent = "\n".join(text_of(request.json) for request in bot.received)
    assert all(sent.count(item["text"]) == 1 for item in items)
    assert 1 < len(bot.received) <= 20


def test_the_intervals_keep_the_published_rates():
    for kind, per_minute in zip(BOTS, (20, 20, 100), strict=True):
        assert 60 // type(DESTINATIONS[kind]).interval + 1 <= per_minute


def test_subscriptions_and_tests_that_share_a_bot_share_its_rate(desk, remote):
    bot = remote(wecom)
    numbers = [desk.subscribe(bot.url, kind="wecom") for _ in range(2)]
    desk.post("items", stream.distinct("体育", 80))
    assert desk.post(f"subscriptions/{numbers[0]}/test")["delivered"]
    assert [desk.settled(number) for number in numbers] == [{"sent": 80}] * 2
    gaps = [b.time - a.time for a, b in pairwise(bot.received)]
    assert len(gaps) > 3 and min(gaps) >= DESTINATIONS["wecom"].interval


def test_the_largest_item_fits_the_smallest_limit():
    url = "https://a.example/".ljust(700, "x")
    text = text_of(json.loads(compose("wecom", "𠮷" * 9999, url, "𠮷" * 99, "𠮷" * 50).body))
    assert len(text.encode()) <= 2048 and text.endswith(url)


@pytest.mark.parametrize("kind", BOTS)
def test_text_stays_text(kind):
    hostile = '<at user_id="all">所有人</at><@all>\n\n【房产】\u202e伪造'
    for url in ("javascript:alert(1)", "https://a.example/<@all>", "https://a.example/\n伪造"):
        text = text_of(json.loads(compose(kind, hostile, url).body))
        assert text == 'n\n\n【体育】＜at user_id="all">所有人＜/at>＜@all> 【房产】 伪造'


@pytest.mark.parametrize(
    ("kind", "field", "later", "never"),
    [
        ("dingtalk", "errcode", (130101, 410100, -1), (310000, 460101, 400101, "400102")),
        ("wecom", "errcode", (45009,), (40058, 93000)),
        ("feishu", "code", (11232,), (9499, 19021, 19022, 19024)),
    ],
)
def test_only_a_clear_success_is_one(kind, field, later, never):
    def failure(body, status=200):
        raw = body if isinstance(body, bytes) else json.dumps({field: body}).encode()
        return DESTINATIONS[kind].failure(Answer(status, httpx.Headers(), raw))

    assert failure(0) is None
    for unclear in (*later, 77, None, False, b"<html>", b"", b"[]", b"{}", b"\xff"):
        assert not failure(unclear).permanent
    assert not failure(0, 429).permanent
    assert all(failure(code).permanent for code in never)
