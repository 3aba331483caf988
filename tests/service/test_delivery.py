import hmac
import threading

import pytest

from tests.service import stream
from tests.service.conftest import SECRET
from tests.service.remote import Reply, wait_for
from wenheng.service.learning import feedback
from wenheng.service.push import courier


def test_a_webhook_is_signed_and_gets_only_later_items_of_its_labels(desk, remote):
    hook = remote()
    desk.post("items", stream.distinct("体育", 2, seed=1))
    subscription = desk.subscribe(hook.url)
    wanted = stream.distinct("体育", 3)
    desk.post("items", wanted + stream.items("房产", 3))
    desk.post("items?push=false", stream.distinct("体育", 2, seed=2))
    assert desk.settled(subscription) == {"sent": 3}
    assert hook.ids() == [item["id"] for item in wanted]
    for request in hook.received:
        signed = f"{request.headers['X-Wenheng-Timestamp']}.".encode() + request.body
        digest = hmac.new(SECRET.encode(), signed, "sha256").hexdigest()
        assert request.headers["X-Wenheng-Signature"] == f"sha256={digest}"
    assert len({request.headers["Idempotency-Key"] for request in hook.received}) == 3


@pytest.mark.parametrize("weight_sum", [False, True])
def test_the_default_threshold_is_the_classifier_s_class_mean(open_desk, remote, weight_sum):
    desk, hook = open_desk(stream.examples(), closed_set=True, weight_sum=weight_sum), remote()
    subscription = desk.subscribe(hook.url, threshold="mean")
    items = [*stream.items("体育", 30), {"id": "weak", "text": "球迷看台风"}]
    items.append({"id": "strong", "text": stream.WORDS["体育"].replace(" ", "")})
    desk.post("items", items)
    pushed = desk.service.trainer.model.classifier.decide([item["text"] for item in items]).pushed
    assert 0 < pushed.sum() < len(items)
    assert sum(desk.settled(subscription).values()) == pushed.sum()
    assert set(hook.ids()) <= {item["id"] for item, due in zip(items, pushed, strict=True) if due}


def test_retries_back_off_and_keep_their_key(desk, remote):
    hook = remote(lambda _: Reply(status=503 if len(hook.received) < 3 else 204))
    subscription = desk.subscribe(hook.url)
    desk.post("items", stream.items("体育", 1))
    assert desk.settled(subscription) == {"sent": 1}
    assert [request.body for request in hook.received] == [hook.received[0].body] * 4
    assert hook.received[3].time - hook.received[2].time >= 4 * courier.FIRST_DELAY_SECONDS


def test_a_refusal_is_shown_and_can_be_retried_at_a_mended_address(desk, remote):
    elsewhere = remote()
    moved = remote(Reply(status=307, headers=[("Location", elsewhere.url)]))
    subscription = desk.subscribe(moved.url)
    desk.post("items", stream.distinct("体育", 2))
    assert desk.settled(subscription) == {"failed": 2}
    assert "redirects are not followed" in desk.get("subscriptions")[0]["error"]
    assert not elsewhere.received
    desk.call("PATCH", f"subscriptions/{subscription}", {"url": elsewhere.url})
    desk.post(f"subscriptions/{subscription}/retry")
    assert desk.settled(subscription) == {"sent": 2}
    assert desk.get("status")["failing_pushes"] == 0


def test_a_dead_destination_delays_no_other(desk, remote):
    answer = threading.Event()
    hanging, healthy = remote(lambda _: answer.wait() and Reply()), remote()
    stuck, flowing = desk.subscribe(hanging.url), desk.subscribe(healthy.url)
    desk.post("items", stream.distinct("体育", 5))
    assert desk.settled(flowing) == {"sent": 5}
    assert desk.get("subscriptions")[0]["error"] is None  # Its first request has not yet ended.
    answer.set()
    assert desk.settled(stuck) == {"sent": 5}


def test_an_item_that_the_server_chokes_on_blocks_no_others(desk, remote, monkeypatch):
    monkeypatch.setattr(courier, "MAX_ATTEMPTS", 3)
    items = stream.distinct("体育", 4)
    hook = remote(
        lambda request: Reply(status=500 if request.json["id"] == items[0]["id"] else 200)
    )
    subscription = desk.subscribe(hook.url)
    desk.post("items", items)
    assert desk.settled(subscription) == {"sent": 3, "failed": 1}
    assert hook.ids()[:4] == [item["id"] for item in items]


def test_a_safe_duplicate_is_withheld_listed_and_released(desk, remote):
    hook = remote()
    subscription = desk.subscribe(hook.url)
    story = "足球联赛决赛主队客场3比1夺冠，球迷彻夜庆祝"
    desk.post("items", [{"id": "a", "text": story}, {"id": "b", "text": f"{story}！"}])
    desk.settled(subscription)
    later = {"c": story.replace("，", " "), "d": story.replace("3比1", "2比0")}
    desk.post("items", [{"id": id_, "text": text} for id_, text in later.items()])
    assert desk.settled(subscription) == {"sent": 2, "withheld": 2}
    withheld = desk.get(f"subscriptions/{subscription}/pushes?state=withheld")
    pairs = [(push["item"]["id"], push["duplicate_of"]["id"]) for push in withheld]
    assert pairs == [("c", "a"), ("b", "a")]
    desk.post(f"pushes/{withheld[0]['id']}/send")
    desk.settled(subscription)
    assert hook.ids() == ["a", "d", "c"]


def test_a_long_story_with_one_word_changed_is_pushed(desk, remote):
    hook = remote()
    subscription = desk.subscribe(hook.url)
    story = "足球联赛决赛主队客场夺冠，球迷彻夜庆祝。" * 10 + "俱乐部鼓励球迷到场。"
    texts = {"a": story, "b": story.replace("鼓励", "禁止"), "c": f"{story}（来源：新华网）"}
    desk.post("items", [{"id": id_, "text": text} for id_, text in texts.items()])
    assert desk.settled(subscription) == {"sent": 2, "withheld": 1}
    assert hook.ids() == ["a", "b"]


def test_a_judgement_cancels_a_push_and_undoing_it_brings_the_push_back(desk, remote):
    hook = remote(Reply(status=503))
    subscription = desk.subscribe(hook.url)
    desk.post("items", [{"id": "a", "text": "足球联赛"}])
    wait_for(lambda: hook.received)
    judgement = desk.post("judgements", {"id": "a", "label": None})["judgement"]
    assert desk.settled(subscription) == {"cancelled": 1}
    hook.reply = Reply()
    desk.call("DELETE", f"judgements/{judgement}")
    assert desk.settled(subscription) == {"sent": 1}


def test_a_missed_item_is_pushed_once_judged_unless_undone_or_past(desk, remote, monkeypatch):
    hook = remote()
    subscription = desk.subscribe(hook.url)
    desk.post("items", stream.distinct("房产", 2))
    desk.post("items?push=false", [{"id": "past", "text": "别墅租金"}])
    for item in ("past", "房产-0-0", "房产-0-0"):
        desk.post("judgements", {"id": item, "label": "体育"})
    desk.settled(subscription)
    monkeypatch.setattr(feedback, "GRACE_SECONDS", 600.0)
    slip = desk.post("judgements", {"id": "房产-0-1", "label": "体育"})["judgement"]
    desk.call("DELETE", f"judgements/{slip}")
    assert desk.settled(subscription) == {"sent": 1}
    assert hook.ids() == ["房产-0-0"]


def test_a_subscription_is_checked_and_goes_with_its_pushes(desk, remote):
    url = remote(Reply(status=404)).url
    for terms, cause in (
        ({"labels": ["体肓"], "secret": "s"}, "体育"),
        ({}, "needs a secret"),
        ({"threshold": 95}, 'threshold: must be "mean", "all", or a precision'),
    ):
        response = desk.client.post(
            "/api/subscriptions", json={"labels": ["体育"], "url": url} | terms
        )
        assert cause in response.json()["detail"]
    subscription = desk.subscribe(url)
    assert desk.post(f"subscriptions/{subscription}/test")["error"] == "HTTP 404"
    desk.post("items", stream.items("体育", 1))
    desk.call("DELETE", f"subscriptions/{subscription}")
    assert desk.get("subscriptions") == desk.get("items")[0]["pushes"] == []


def test_the_end_of_an_outage_ends_every_wait(desk, remote):
    hook = remote(Reply(status=503))
    subscription = desk.subscribe(hook.url)
    desk.post("items", stream.distinct("体育", 1))
    (push,) = wait_for(lambda: desk.service.dispatch.outbox.latest(subscription, "waiting", 1))
    wait_for(lambda: len(hook.received) >= courier.OUTAGE_FAILURES)
    desk.post("items", stream.distinct("体育", 1, seed=1))
    desk.service.dispatch.outbox.record([push], "waiting", "HTTP 503", delay=3600)
    hook.reply = Reply()
    assert desk.settled(subscription) == {"sent": 2}


def test_a_story_that_failed_twice_is_sent_once_on_retrying(desk, remote):
    hook = remote(Reply(status=403))
    subscription = desk.subscribe(hook.url)
    for id_ in "ab":
        desk.post("items", [{"id": id_, "text": "足球联赛决赛主队夺冠"}])
        desk.settled(subscription)
    hook.reply = Reply()
    desk.post(f"subscriptions/{subscription}/retry")
    assert desk.settled(subscription) == {"sent": 1, "withheld": 1}


def test_undoing_a_second_judgement_brings_back_the_first_one_s_push(desk, remote, monkeypatch):
    monkeypatch.setattr(feedback, "GRACE_SECONDS", 600.0)
    subscription = desk.subscribe(remote().url)
    desk.post("items", [{"id": "a", "text": "楼盘开盘"}])
    desk.post("judgements", {"id": "a", "label": "体育"})
    slip = desk.post("judgements", {"id": "a", "label": None})["judgement"]
    assert desk.counts(subscription) == {}
    desk.call("DELETE", f"judgements/{slip}")
    (push,) = desk.get(f"subscriptions/{subscription}/pushes?state=waiting")
    assert push["item"]["id"] == "a"
