import json
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import quote

import pytest

from tests.service import stream
from wenheng import compare, extract_keywords
from wenheng.service.intake import ingest


def test_an_item_comes_back_with_its_label(desk):
    item = {"id": "https://a.example/b?c=1#d 甲", "text": "均价", "title": "楼盘开盘", "url": "x:y"}
    assert desk.post("items", [item]) == {
        "received": 1,
        "new": 1,
        "conflicts": [],
        "holding": False,
    }
    found = desk.get(f"items/{quote(item['id'], safe='')}")
    assert found.items() >= (item | {"label": "房产", "link": None}).items()
    assert desk.client.get("/api/items/absent").status_code == 404


def test_every_id_that_is_taken_can_be_asked_for(desk):
    ids = [7, 10**30, "a", "a\n", "a\nb", "/a//b/", "a\0b", " ", "?#%"]
    desk.post("items", [{"id": id_, "text": "足球"} for id_ in ids])
    for id_ in map(str, ids):
        assert desk.get(f"items/{quote(id_, safe='')}")["id"] == id_


def test_half_an_emoji_costs_no_batch(desk):
    def send(path, body):
        marked = json.dumps(body).encode("utf-8-sig")
        headers = {"Content-Type": "application/json"}
        return desk.client.post(f"/api/{path}", content=marked, headers=headers).json()

    text = "足球🏆联赛\ud83c"
    assert send("items", [{"id": "a", "text": text}, {"id": "b", "text": "楼盘"}])["new"] == 2
    assert desk.get("items/a")["text"] == "足球🏆联赛\ufffd"
    assert send("classify", {"texts": [text]})[0]["label"] == "体育"
    send("judgements", {"text": text, "label": "房产"})
    assert desk.get("items/a")["label"] == "房产"


def test_the_same_id_twice_is_one_item_and_one_push(desk, remote):
    hook = remote()
    subscription = desk.subscribe(hook.url)
    desk.post("items", [{"id": 7, "text": "楼盘开盘"}])
    batch = [("7", "足球联赛"), ("8", "篮球决赛"), ("8", "房价上涨"), ("9", "别墅均价")]
    receipt = desk.post("items", [{"id": id_, "text": text} for id_, text in batch])
    assert (receipt["new"], receipt["conflicts"]) == (2, ["7", "8"])
    assert desk.post("items", [{"id": 7, "text": "楼盘开盘"}])["conflicts"] == []
    assert [item["first_label"] for item in desk.get("items")] == ["房产", "体育", "房产"]
    assert desk.settled(subscription) == {"sent": 1}
    assert hook.ids() == ["8"]
    assert [topic["volume"][-1] for topic in desk.get("topics")["topics"]] == [1, 2]


def test_overlapping_batches_from_many_callers(desk):
    items = stream.mixed(400)
    with ThreadPoolExecutor(6) as pool:
        batches = [items[at : at + 100] for at in range(0, 400, 25)]
        receipts = list(pool.map(lambda batch: desk.post("items", batch), batches))
    assert sum(receipt["new"] for receipt in receipts) == desk.get("status")["items"] == 400


def test_texts_without_terms_get_no_label_and_no_push(desk, remote):
    subscription = desk.subscribe(remote().url, labels=list(stream.TOPICS))
    desk.post("items", [])
    desk.post("items", [{"id": "a", "text": ""}, {"id": "b", "text": "！！！\0"}])
    assert [item["label"] for item in desk.get("items")] == [None, None]
    assert desk.get("items/b")["text"] == "！！！\0"
    assert desk.counts(subscription) == {}


def test_an_item_is_not_stored_without_its_push(desk, remote, monkeypatch):
    def full_disk(*_):
        raise sqlite3.OperationalError("database or disk is full")

    desk.subscribe(remote().url)
    monkeypatch.setattr(ingest, "enqueue", full_disk)
    assert desk.client.post("/api/items", json=stream.items("体育", 2)).status_code == 503
    assert desk.get("status")["items"] == 0


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (b'[{"id": "a", "text": "x"}, {"id": "b"}]', "[1].text: Field required"),
        (b'{"id": "a", "text": "x"}', "valid array"),
        (b'[{"id": "", "text": "x"}]', "[0].id"),
        (b"[" * 100_000, "not JSON"),
        ('[{"id": "a", "text": "足球"}]'.encode("gbk"), "not JSON in UTF-8"),
        (b'[{"id": "a", "text": "%s"}]' % (b"x" * 100_001), "at most 100000"),
    ],
    ids=range(6),
)
def test_a_bad_batch_is_refused_whole_and_the_cause_named(desk, body, cause):
    response = desk.client.post("/api/items", content=body)
    assert response.status_code == 422
    assert cause in response.json()["detail"]
    assert desk.get("status")["items"] == 0


def test_stateless_endpoints_give_the_library_s_answers_and_store_nothing(desk):
    text = "固态电池量产在即，多家车企加快布局。固态电池能量密度更高。"
    (found,) = desk.post("keywords", {"texts": [text], "top": 3})
    assert [word["text"] for word in found] == [w.text for w in extract_keywords(text, top=3)]
    score = desk.post("compare", {"a": "电池续航长", "b": "电池续航短"})["score"]
    assert score == pytest.approx(compare("电池续航长", "电池续航短"))
    labels = desk.post("classify", {"texts": ["楼盘开盘", "！！！"]})
    assert [each["label"] for each in labels] == ["房产", None]
    assert desk.get("status")["items"] == 0


def test_json_sent_as_a_form_names_the_missing_header(desk):
    form = {"Content-Type": "application/x-www-form-urlencoded"}
    response = desk.client.post("/api/compare", content='{"a": "x", "b": "y"}', headers=form)
    assert "Content-Type" in response.json()["detail"]
