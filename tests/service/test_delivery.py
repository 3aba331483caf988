import hmac
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.service import stream
from tests.service.conftest import SECRET
from tests.service.remote import Reply, wait_for
from wenheng.core.errors import InputError
from wenheng.service import limits
from wenheng.service.core import Service
from wenheng.service.database import Database
from wenheng.service.learning import feedback
from wenheng.service.push import courier, repeats
from wenheng.service.push.sender import Pacer
from wenheng.service.push.subscriptions import Terms, replace_topic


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
    assert "redirects (HTTP 307)" in desk.get("subscriptions")[0]["error"]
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
    assert desk.settled(subscription) == {"sent": 1, "cancelled": 1}
    assert hook.ids() == ["房产-0-0"]


def test_a_subscription_is_checked_and_goes_with_its_pushes(desk, remote):
    url = remote(Reply(status=404)).url
    for terms, cause in (
        ({"labels": ["体肓"], "secret": "s"}, "体育"),
        ({}, "needs a secret"),
        ({"threshold": 95}, 'threshold: Give "all", "mean", or a precision'),
    ):
        response = desk.client.post(
            "/api/subscriptions", json={"labels": ["体育"], "url": url} | terms
        )
        assert cause in response.json()["detail"]
    subscription = desk.subscribe(url)
    assert desk.post(f"subscriptions/{subscription}/test")["error"].endswith("HTTP 404.")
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
    query = "UPDATE outbox SET time = time + 3600 WHERE id = ?"
    desk.service.database.execute(query, [push.id])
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
    assert desk.counts(subscription) == {"cancelled": 1}
    desk.call("DELETE", f"judgements/{slip}")
    (push,) = desk.get(f"subscriptions/{subscription}/pushes?state=waiting")
    assert push["item"]["id"] == "a"


@pytest.fixture
def owed(desk, remote, monkeypatch):
    """A subscription to both topics, whose receiver is down and is not tried again for long."""
    monkeypatch.setattr(courier, "FIRST_DELAY_SECONDS", 3600.0)
    monkeypatch.setattr(courier, "LONGEST_REST_SECONDS", 3600.0)
    hook = remote(Reply(status=503))
    desk.subscribe(hook.url, labels=list(stream.TOPICS))
    desk.post("items", stream.distinct("体育", 2) + stream.distinct("房产", 1))
    wait_for(lambda: desk.get("subscriptions")[0]["error"])
    return hook


def test_what_is_owed_goes_at_once_to_a_mended_address_but_for_an_unticked_topic(
    desk, remote, owed
):
    mended = remote()
    desk.call("PATCH", "subscriptions/1", {"url": mended.url, "labels": ["体育"]})
    assert desk.settled(1) == {"sent": 2, "cancelled": 1}
    assert sorted(mended.ids()) == ["体育-0-0", "体育-0-1"] and len(owed.received) == 1


def test_a_refusal_by_the_old_address_fails_nothing_at_the_new(desk, remote):
    def refuse(_):
        desk.call("PATCH", "subscriptions/1", {"url": new.url})
        return Reply(status=404)

    new = remote()
    desk.subscribe(remote(refuse).url)
    desk.post("items", stream.distinct("体育", 1))
    assert desk.settled(1) == {"sent": 1}


def test_a_topic_s_change_reaches_subscriptions_and_what_they_are_owed(desk, owed):
    def replace(old, new):
        with desk.service.database.write() as transaction:
            replace_topic(transaction, old, new)

    replace("房产", None)
    replace("体育", "运动")
    with pytest.raises(InputError, match="only topic"):
        replace("运动", None)
    assert desk.service.dispatch.subscriptions.get(1).terms.labels == ["运动"]
    owed.reply = Reply()
    desk.post("subscriptions/1/retry")
    assert desk.settled(1) == {"sent": 2, "cancelled": 1}
    assert {request.json["label"] for request in owed.received[1:]} == {"运动"}


def test_a_judgement_recalls_a_push_during_an_outage_without_waiting(desk, owed):
    desk.post("judgements", {"id": "体育-0-0", "label": None})
    wait_for(lambda: desk.counts(1) == {"waiting": 2, "cancelled": 1})


def test_an_undo_recalls_a_push_that_was_already_tried(desk, remote):
    hook = remote(Reply(status=503))
    subscription = desk.subscribe(hook.url)
    desk.post("items", [{"id": "a", "text": "楼盘开盘"}])
    slip = desk.post("judgements", {"id": "a", "label": "体育"})["judgement"]
    wait_for(lambda: hook.received)
    desk.call("DELETE", f"judgements/{slip}")
    desk.post(f"subscriptions/{subscription}/retry")
    assert desk.settled(subscription) == {"cancelled": 1}


def test_a_push_on_its_way_counts_as_gone_and_is_not_sent_again(desk, remote):
    arrived, answer = threading.Event(), threading.Event()
    hook = remote(lambda _: arrived.set() or (answer.wait() and Reply()))
    subscription = desk.subscribe(hook.url, name="体坛")
    desk.post("items", [{"id": "a", "text": "楼盘开盘"}])
    assert desk.service.dispatch.gone(1) == []
    slip = desk.post("judgements", {"id": "a", "label": "体育"})["judgement"]
    wait_for(arrived.is_set)
    desk.call("DELETE", f"judgements/{slip}")
    assert desk.service.dispatch.gone(1) == ["体坛"]
    desk.post("judgements", {"id": "a", "label": "体育"})
    answer.set()
    assert desk.settled(subscription) == {"sent": 1}
    assert hook.ids() == ["a"] and desk.service.dispatch.gone(1) == ["体坛"]


def test_a_webhook_s_answer_is_a_refusal_only_if_it_says_so(desk, remote):
    hook = remote()
    desk.subscribe(hook.url)
    refusals = [{"errcode": 40035}, {"code": 19002}, {"code": "500"}, {"success": False}]
    others = [{"errcode": 0}, {"code": 200}, {"code": 1}, [], b"ok", b"x" * 2 * limits.MEGABYTE]
    for body in refusals + others:
        hook.reply = Reply(body)
        assert desk.post("subscriptions/1/test")["delivered"] == (body in others)


def test_waits_for_a_hung_server_hold_up_no_ingest(desk, remote):
    answer, waiting = threading.Event(), []
    hung = remote(lambda request: waiting.append(request) or (answer.wait() and Reply()))
    numbers = [desk.subscribe(hung.url, labels=["房产"]) for _ in range(45)]
    with ThreadPoolExecutor(45) as pool:
        tests = [pool.submit(desk.post, f"subscriptions/{number}/test") for number in numbers]
        wait_for(lambda: len(waiting) == 45)
        desk.post("items", stream.items("体育", 1))
        assert desk.client.post("/api/subscriptions/1/test").status_code == 422
        answer.set()
    assert all(test.result()["delivered"] for test in tests)


def test_a_push_is_compared_only_with_those_that_it_may_repeat(desk, remote, monkeypatch):
    subscription = desk.subscribe(remote(Reply({"errcode": 0})).url, kind="dingtalk")
    items = stream.distinct("体育", 200)
    desk.post("items", items)
    desk.settled(subscription)
    desk.service.database.execute("UPDATE outbox SET fingerprint = NULL")  # As in format 1.
    compared, find = [], repeats.find_duplicates
    monkeypatch.setattr(
        repeats, "find_duplicates", lambda texts: compared.extend(texts) or find(texts)
    )
    desk.post("items", [items[7] | {"id": "again"}])
    assert desk.settled(subscription) == {"sent": 200, "withheld": 1}
    assert compared == [items[7]["text"]] * 2
    pages = [desk.get(f"subscriptions/1/pushes?count=80&offset={at}") for at in (0, 80, 160)]
    assert [push["id"] for page in pages for push in page] == list(range(200, 0, -1))


def test_the_database_s_work_for_a_push_does_not_grow_with_those_sent(
    tmp_path, remote, monkeypatch
):
    steps, connect = [], Database._connect

    def counted(self):
        connection = connect(self)
        connection.set_progress_handler(lambda: steps.append(1), 1)
        return connection

    def work(seed):
        steps.clear()
        service.ingest.add(stream.distinct("体育", 1, seed))
        assert worker._step() == 0 and worker._step() is None
        return len(steps)

    monkeypatch.setattr(Database, "_connect", counted)
    with Service(tmp_path, stream.examples(), {"closed_set": True}) as service:
        dispatch, hook = service.dispatch, remote()
        to = dispatch.subscriptions.add(Terms(labels=["体育"], url=hook.url, secret=SECRET))
        worker = courier.Courier(
            1, dispatch.subscriptions, dispatch.outbox, service.labels, Pacer()
        )
        _, early = work(1), work(2)
        service.ingest.add(stream.distinct("体育", 1000, 5))
        worker._screen(to)
        dispatch.outbox.record_sent(dispatch.outbox.ready(to.id, "waiting", 1000))
        assert work(3) < 1.1 * early and len(hook.received) == 3


def test_a_push_follows_a_topic_that_is_renamed_as_it_is_screened(desk, remote, monkeypatch):
    outbox, hook = desk.service.dispatch.outbox, remote()
    renaming = threading.Thread(target=desk.service.topics.replace, args=["体育", "运动"])
    ready = outbox.ready

    def read_and_then_rename(*query):
        if (pushes := ready(*query)) and not renaming.ident:
            renaming.start()
            renaming.join(0.3)  # It rightly waits for the courier.
        return pushes

    monkeypatch.setattr(outbox, "ready", read_and_then_rename)
    subscription = desk.subscribe(hook.url)
    desk.post("items", stream.distinct("体育", 1))
    assert desk.settled(subscription) == {"sent": 1}
    renaming.join()


def test_a_stored_reason_is_given_in_each_reader_s_language(desk, owed):
    assert desk.get("subscriptions")[0]["error"] == "The server answered HTTP 503."
    desk.client.headers["Accept-Language"] = "zh"
    assert desk.get("subscriptions/1/pushes?state=waiting")[0]["error"] == "对方返回了 HTTP 503。"
