import csv
import io
import threading

import pytest

from tests.service import stream
from tests.service.remote import wait_for
from wenheng.service.core import Service
from wenheng.service.learning import trainer
from wenheng.service.learning.review import ReviewQueue


def label_of(desk, text):
    return desk.post("classify", {"texts": [text]})[0]["label"]


def test_a_correction_holds_at_once_and_after_a_restart_and_others_follow(open_desk):
    technology = ["苹果发布手机", "苹果芯片上市", "手机芯片降价", "苹果秋收上市"]
    farming = ["小麦播种完成", "水稻亩产增加", "农田灌溉改善"]
    rows = [(text, "科技") for text in technology] + [(text, "农业") for text in farming]
    desk = open_desk(rows, closed_set=True)
    desk.post("items", [{"id": "a", "text": "苹果秋收上市"}])
    assert desk.get("items/a")["label"] == label_of(desk, "果园秋收") == "科技"
    desk.post("judgements", {"id": "a", "label": "农业"})
    assert desk.get("items/a")["label"] == label_of(desk, "苹果秋收上市 ") == "农业"
    desk = open_desk()
    desk.post("items", [{"id": "b", "text": "苹果秋收上市"}])
    assert [item["label"] for item in desk.get("items")] == ["农业", "农业"]
    assert ("苹果秋收上市", "科技") not in desk.service.labels.training_set()
    desk.post("retrain")
    assert label_of(desk, "果园秋收") == "农业"


def test_undo_brings_back_what_held_before(desk):
    text = stream.examples()[0][0]
    numbers = [
        desk.post("judgements", {"text": text, "label": to})["judgement"] for to in ("新", None)
    ]
    for number, label in zip(reversed(numbers), ("新", "体育"), strict=True):
        desk.call("DELETE", f"judgements/{number}")
        assert label_of(desk, text) == label
    assert desk.service.labels.training_set() == stream.examples()
    assert desk.client.delete(f"/api/judgements/{numbers[0]}").status_code == 404


@pytest.mark.parametrize("topics", [stream.TOPICS, ["体育"]], ids=["two", "one"])
@pytest.mark.parametrize("weight_sum", [False, True])
def test_pushes_are_held_until_the_open_set_is_ready(open_desk, remote, topics, weight_sum):
    desk, hook = open_desk(stream.examples(topics), weight_sum=weight_sum), remote()
    subscription = desk.subscribe(hook.url)
    early = stream.distinct("体育", 5, seed=1)
    assert desk.post("items", [*early, {"id": "dish", "text": "红烧肉做法"}])["holding"]
    assert desk.get("status")["holding"] == {"items": 6, "texts_seen": 6, "texts_needed": 1000}
    assert desk.get(f"items/{early[0]['id']}")["label"] == "体育"
    assert len(desk.get("review")) == 6
    assert desk.counts(subscription) == {}
    desk = open_desk()
    desk.post("items?push=false", stream.mixed(1100))
    wait_for(lambda: not desk.service.ingest.held())
    assert desk.settled(subscription) == {"sent": 5}
    assert hook.ids() == [item["id"] for item in early]
    assert desk.get("items/dish")["label"] is desk.get("status")["holding"] is None
    volumes = desk.get("topics")
    assert (
        sum(sum(t["volume"]) for t in volumes["topics"]) + sum(volumes["unlabelled_volume"]) == 1106
    )


def test_a_stop_between_readiness_and_release_skips_no_push(open_desk, remote):
    desk, hook = open_desk(stream.examples()), remote()
    subscription = desk.subscribe(hook.url)
    desk.post("items", stream.distinct("体育", 3))
    desk.close()
    with Service(desk.folder) as unstarted:
        unstarted.ingest.add(stream.mixed(1100), push=False)
        assert unstarted.trainer.retrain().ready
    desk = open_desk()
    wait_for(lambda: len(hook.received) == 3)
    desk.post("retrain")
    assert desk.settled(subscription) == {"sent": 3}


def test_one_text_many_times_does_not_make_it_ready(open_desk):
    desk = open_desk(stream.examples())
    desk.post("items", [{"id": row, "text": "红烧肉做法"} for row in range(1200)])
    assert desk.post("retrain")["holding"]["texts_seen"] == 1


def test_none_trains_as_a_negative_and_a_new_label_is_learned(desk):
    for subject, label in (("美食", None), ("天气", "天气")):
        for text in stream.headlines(subject, 8):
            desk.post("judgements", {"text": text, "label": label})
    assert desk.post("retrain")["labels"] == ["体育", "房产", "天气"]
    labels = [label_of(desk, stream.headlines(s, 1, 9)[0]) for s in ("美食", "天气", "体育")]
    assert labels == [None, "天气", "体育"]


def test_retraining_starts_by_itself_and_the_old_model_answers_meanwhile(desk, monkeypatch):
    fit_model, go_on = trainer.fit_model, threading.Event()
    monkeypatch.setattr(trainer, "fit_model", lambda *a, **k: go_on.wait() and fit_model(*a, **k))
    monkeypatch.setattr(trainer, "PAUSE_SECONDS", 0.0)
    desk.post("judgements", {"text": "暴雨台风", "label": "天气"})
    wait_for(lambda: desk.get("status")["model"]["training"])
    desk.post("items", [{"id": "a", "text": "楼盘开盘"}])
    assert (desk.get("items/a")["label"], desk.get("status")["model"]["number"]) == ("房产", 1)
    go_on.set()
    wait_for(lambda: desk.get("status")["model"]["number"] == 2)


def test_a_clearly_worse_model_is_not_promoted_unless_asked_for(desk):
    for subject, wrong in (stream.TOPICS, reversed(stream.TOPICS)):
        for text in stream.headlines(subject, 40):
            desk.post("judgements", {"text": text, "label": wrong})
    assert desk.post("retrain")["model"].items() >= {"number": 1, "problem": "worse"}.items()
    assert desk.post("retrain")["model"]["problem"] == "worse"
    reasons = [
        desk.client.get("/api/status", headers={"Accept-Language": name}).json()["model"]["reason"]
        for name in ("en", "zh")
    ]
    assert "worse at 体育, 房产" in reasons[0] and "明显更差" in reasons[1]
    assert label_of(desk, "足球联赛冠军球员教练") == "体育"
    assert (
        desk.post("retrain?force=true")["model"].items() >= {"number": 2, "problem": None}.items()
    )


def test_the_queue_has_the_least_certain_first_with_spot_checks_between(desk):
    desk.service.queue = ReviewQueue(desk.service.database, seed=0)
    torn = {"id": "torn", "text": "足球联赛楼盘开盘"}
    desk.post("items", [*stream.items("体育", 100), torn, *stream.items("房产", 100)])
    queue = desk.get("review?count=9")
    assert [entry["spot_check"] for entry in queue] == [False, False, True] * 3
    assert desk.get("review?count=9") == queue
    certainties = [max(e["probabilities"].values()) for e in queue if not e["spot_check"]]
    assert certainties == sorted(certainties)
    (entry,) = [entry for entry in queue if entry["id"] == "torn"]
    assert "".join(run["text"] for run in entry["runs"]) == torn["text"]
    marked = "".join(run["text"] for run in entry["runs"] if run["marked"])
    assert marked and marked in {"体育": "足球联赛", "房产": "楼盘开盘"}[entry["label"]]
    desk.post("judgements", {"id": "torn", "label": None})
    desk.post("items", [{"id": "noise", "text": "！！！"}])
    assert not {"torn", "noise"} & {e["id"] for e in desk.get("review") if not e["spot_check"]}


def test_only_spot_checks_verify_precision(desk, remote):
    desk.post("items", stream.items("体育", 500))
    desk.subscribe(remote().url, threshold=0.99)
    queue = desk.get("review?count=198")
    for spot_checks in (False, True):
        for entry in queue:
            if entry["spot_check"] == spot_checks:
                desk.post("judgements", {"id": entry["id"], "label": "体育"})
        desk.post("retrain")
        assert desk.get("subscriptions")[0]["cutoff"]["verified"] == spot_checks
        value = desk.get("topics")["topics"][0]["precision"]["value"]
        assert value > 0.95 if spot_checks else value is None


def test_exported_labels_are_safe_in_a_spreadsheet(desk):
    desk.post("judgements", {"text": "=SUM(A1)", "label": "@新"})
    desk.post("judgements", {"text": "红烧肉", "label": None})
    exported = desk.client.get("/api/labels/export").content
    assert exported.startswith(b"\xef\xbb\xbf")
    rows = list(csv.reader(io.StringIO(exported.decode("utf-8-sig"))))
    assert rows[1:-2] == list(map(list, stream.examples()))
    assert rows[-2:] == [["'=SUM(A1)", "'@新"], ["红烧肉", "none"]]
