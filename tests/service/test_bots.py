"""The bots, against servers that keep the rules that their makers publish."""

import base64
import hmac
import json
import threading
import time
from itertools import pairwise
from urllib.parse import parse_qs, urlsplit

import httpx
import pytest

from tests.service import stream
from tests.service.conftest import SECRET
from tests.service.remote import Reply, wait_for
from wenheng.service.items import Item
from wenheng.service.outbound import Answer
from wenheng.service.push.destination import Cause
from wenheng.service.push.outbox import Push
from wenheng.service.push.sender import DESTINATIONS, Pacer, kind_of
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


@pytest.mark.parametrize(
    ("kind", "longest"), [("wecom", 1800), ("dingtalk", 4000), ("feishu", 4000)]
)
def test_a_link_is_left_out_only_where_it_cannot_fit(kind, longest):
    for length in (longest, 4000):
        url = "https://a.example/".ljust(length, "x")
        assert text_of(json.loads(compose(kind, url=url).body)).endswith(url) == (length <= longest)


@pytest.mark.parametrize("kind", BOTS)
def test_text_stays_text(kind):
    hostile = '<at user_id="all">所有人</at><@all>\n\n【房产】\u202e伪造'
    for url in ("javascript:alert(1)", "https://a.example/<@all>", "https://a.example/\n伪造"):
        text = text_of(json.loads(compose(kind, hostile, url).body))
        assert text == 'n\n\n【体育】＜at user_id="all">所有人＜/at>＜@all> 【房产】 伪造'


@pytest.mark.parametrize(
    ("kind", "field", "later", "never"),
    [
        ("dingtalk", "errcode", (130101, 410100, -1), (310000, 300005, 400013, "400102", 400106)),
        ("wecom", "errcode", (45009,), (93000,)),
        ("feishu", "code", (11232,), (19001, 19007, 19021, 19022, 19024)),
    ],
)
def test_only_a_clear_success_is_one(kind, field, later, never):
    def failure(body, status=200):
        raw = body if isinstance(body, bytes) else json.dumps({field: body}).encode()
        return DESTINATIONS[kind].failure(Answer(status, httpx.Headers(), raw))

    assert failure(0) is None
    for unclear in (77, None, False, b"<html>", b"", b"[]", b"{}", b"\xff"):
        assert failure(unclear).cause is Cause.UNKNOWN
    assert {failure(code).cause for code in later} == {failure(0, 429).cause} == {Cause.OUTAGE}
    assert {failure(code).cause for code in never} == {Cause.SETUP}


def texts(bot):
    return [text_of(request.json) for request in bot.received]


@pytest.mark.parametrize(
    ("kind", "refusal", "left"),
    [
        ("dingtalk", {"errcode": 430101}, "failed"),
        ("feishu", {"code": 9499, "msg": "Bad Request"}, "failed"),
        ("wecom", {"errcode": 12345}, "waiting"),
    ],
)
def test_one_refused_item_holds_up_no_other(desk, remote, kind, refusal, left):
    accepted = []

    def rules(request):
        if "unsafe" in text_of(request.json):
            return Reply(refusal)
        accepted.append(text_of(request.json))
        return Reply({"errcode": 0, "code": 0})

    subscription = desk.subscribe(remote(rules).url, kind=kind)
    items, later = stream.distinct("体育", 12), stream.distinct("体育", 3, seed=1)
    unsafe = items.pop(5) | {"url": "https://unsafe.example/"}
    desk.post("items", [*items[:5], unsafe, *items[5:]])
    wait_for(lambda: desk.counts(subscription) == {"sent": 11, left: 1})
    desk.post("items", later)
    wait_for(lambda: desk.counts(subscription) == {"sent": 14, left: 1})
    assert all("".join(accepted).count(item["text"]) == 1 for item in items + later)


def test_feishu_s_9499_is_retried_when_it_is_about_the_rate(desk, remote):
    busy = Reply({"code": 9499, "msg": "too many request"}, 400)
    bot = remote(lambda _: busy if len(bot.received) < 2 else Reply({"code": 0}))
    subscription = desk.subscribe(bot.url, kind="feishu")
    desk.post("items", stream.distinct("体育", 20))
    assert desk.settled(subscription) == {"sent": 20}
    assert len(bot.received) == 3


def test_a_message_that_may_have_arrived_is_repeated_under_its_key(desk, remote):
    def rules(_):
        if bot.received:
            return Reply({"errcode": 0})
        desk.post("items", stream.distinct("体育", 2, seed=1))
        return Reply(b"{", headers=[("Content-Length", "99")])

    bot = remote(rules)
    subscription = desk.subscribe(bot.url, kind="dingtalk")
    desk.post("items", stream.distinct("体育", 2))
    wait_for(lambda: desk.counts(subscription) == {"sent": 4})
    first, *others = [request.json for request in bot.received]
    assert first in others and len({body["msgUuid"] for body in others}) == 2


@pytest.mark.parametrize(
    ("changes", "sent"), [({"url": "/new"}, {"/new"}), ({"labels": ["房产"]}, set())]
)
def test_a_change_holds_for_a_digest_that_waits_its_turn(desk, remote, monkeypatch, changes, sent):
    waiting, go, turn = threading.Event(), threading.Event(), Pacer.turn

    def held_turn(pacer, terms):
        waiting.set()
        go.wait()
        return turn(pacer, terms)

    monkeypatch.setattr(Pacer, "turn", held_turn)
    bot = remote(wecom)
    subscription = desk.subscribe(f"{bot.url}/old", kind="wecom")
    desk.post("items", stream.distinct("体育", 3))
    wait_for(waiting.is_set)
    moved = {"url": bot.url + changes["url"]} if "url" in changes else {}
    desk.call("PATCH", f"subscriptions/{subscription}", changes | moved)
    go.set()
    assert desk.settled(subscription) == {"sent" if sent else "cancelled": 3}
    assert {request.path for request in bot.received} == sent


def test_a_group_never_sees_one_line_twice(desk, remote):
    bot, hook = remote(wecom), remote()
    group, program = desk.subscribe(bot.url, kind="wecom"), desk.subscribe(hook.url)
    titles = ["足球联赛决赛主队客场夺冠"] * 2 + ["快讯"] * 2
    for item, title in zip(stream.distinct("体育", 4), titles, strict=True):
        desk.post("items", [item | {"title": title}])
        desk.settled(group)
    assert desk.counts(group) == {"sent": 3, "withheld": 1}
    assert len(set(texts(bot))) == 3
    assert desk.settled(program) == {"sent": 4}


def test_a_bot_is_written_to_in_the_language_of_whoever_saved_it(desk, remote):
    bot = remote(wecom)
    desk.client.headers["Accept-Language"] = "zh-CN"
    subscription = desk.subscribe(bot.url, kind="wecom", name="体坛")
    desk.client.headers["Accept-Language"] = "en"
    for seed in range(2):
        desk.post(f"subscriptions/{subscription}/test")
        desk.post("items", stream.distinct("体育", 2, seed))
        desk.settled(subscription)
        desk.call("PATCH", f"subscriptions/{subscription}", {})
    starts = [
        "体坛\n\n【体育】这是一条测试",
        "体坛（2 条）",
        "体坛\n\n【体育】This",
        "体坛 (2 items)",
    ]
    assert all(text.startswith(start) for text, start in zip(texts(bot), starts, strict=True))


def test_a_bot_s_address_is_known_by_its_form():
    assert kind_of("https://oapi.dingtalk.com/robot/send?access_token=k") == "dingtalk"
    assert kind_of("https://qyapi.weixin.qq.com/cgi-bin/webhook/send?key=k") == "wecom"
    assert kind_of("https://open.feishu.cn/open-apis/bot/v2/hook/k") == "feishu"
    assert kind_of("https://hooks.example/in") is None


def test_a_bot_s_address_is_not_saved_as_a_webhook(desk, remote, monkeypatch):
    url = remote().url
    monkeypatch.setattr(type(DESTINATIONS["wecom"]), "addresses", (url.partition("://")[2],))
    terms = {"labels": ["体育"], "url": url, "secret": SECRET}
    assert "another kind" in desk.client.post("/api/subscriptions", json=terms).json()["detail"]
