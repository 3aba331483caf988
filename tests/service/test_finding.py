"""Searching, counting, deleting and exporting stored items."""

import csv
import io
import random
import shutil
import time
from datetime import date, timedelta
from types import SimpleNamespace
from urllib.parse import urlencode

import openpyxl
import pytest

from tests.service import stream
from tests.service.remote import Reply
from tests.service.test_uploads import upload
from wenheng.service.archive import index as item_index
from wenheng.service.intake import ingest

TEXTS = {
    "a": "女排决赛逆转夺冠",
    "b": "蘋果發布ｉＰｈｏｎｅ15，銷量大增🏆",
    "c": "Electric cars are selling; OR so they say",
    "d": "冠军女队排名第一\0car",
    "e": "",
}


def ids(desk, **filters):
    return [item["id"] for item in desk.get(f"items?{urlencode(filters)}")]


def today(desk):
    topics = desk.get("topics")
    counts = {topic["label"]: topic["volume"][-1] for topic in topics["topics"]}
    return counts | {"none": topics["unlabelled_volume"][-1]}


def test_words_are_found_however_they_are_written(desk):
    desk.post("items", [{"id": id_, "text": text} for id_, text in TEXTS.items()])
    for query, found in {
        "女排": "a",
        "女排夺冠": "a",
        "“女排夺冠”": "",
        "冠": "da",
        "苹果 IPHONE": "b",
        "iphone15 銷量": "b",
        "🏆": "b",
        "car": "dc",
        '"electric car" sell': "c",
        "OR": "c",
        'cars" * (': "dc",
        "女排 cars": "",
        "！§": "",
        " ": "edcba",
    }.items():
        assert "".join(ids(desk, q=query)) == found, query


def test_random_changes_agree_with_a_plain_model(desk, monkeypatch):
    monkeypatch.setattr(item_index, "BLOCK_ROWS", 7)
    chance, texts = random.Random(1), [item["text"] for item in stream.mixed(20)]
    stored, log = {}, []
    for step in range(120):
        action = chance.choice(["add", "judge", "judge", "undo", "delete"]) if stored else "add"
        if action == "add":
            batch = [{"id": f"{step}-{n}", "text": chance.choice(texts)} for n in range(4)]
            desk.post("items", batch)
            for item in desk.get("items?count=4")[::-1]:
                stored[item["id"]] = (item["text"], item["first_label"])
        elif action == "judge":
            id_, label = chance.choice(list(stored)), chance.choice([*stream.TOPICS, None])
            number = desk.post("judgements", {"id": id_, "label": label})["judgement"]
            log.append((number, stored[id_][0], label))
        elif action == "undo" and log:
            desk.call("DELETE", f"judgements/{log.pop(chance.randrange(len(log)))[0]}")
        elif action == "delete":
            desk.call("DELETE", f"items/{(id_ := chance.choice(list(stored)))}")
            del stored[id_]
            log = [entry for entry in log if entry[1] in dict(stored.values())]
        judged = {text: label for _, text, label in log}
        assert desk.service.labels.judged == judged
        filed = {id_: judged.get(text, first) or "none" for id_, (text, first) in stored.items()}
        label, was_judged = chance.choice([*stream.TOPICS, "none"]), chance.random() < 0.5
        word = chance.choice(texts)[chance.randrange(6)] * chance.randrange(2)
        expected = [
            id_
            for id_, (text, _) in reversed(stored.items())
            if filed[id_] == label and (text in judged) == was_judged and word in text
        ]
        filters = {"q": word, "label": label, "judged": was_judged}
        assert ids(desk, **filters, offset=1, count=5) == expected[1:6]
        assert desk.get(f"matches/count?{urlencode(filters)}")["count"] == len(expected)
        assert today(desk)[label] == list(filed.values()).count(label)
    assert desk.get("status")["items"] == len(stored)


def test_days_sources_and_pushes_filter(desk, remote, monkeypatch):
    subscription = desk.subscribe(remote().url)
    for ago in (3, 1):
        with monkeypatch.context() as patch:
            then = time.time() - ago * 86400
            patch.setattr(ingest, "time", SimpleNamespace(time=lambda then=then: then))
            desk.post("items", [{"id": f"{ago} ago", "text": "楼盘开盘"}])
    desk.post("items", [{"id": "sent", "text": "足球联赛"}])
    newest = desk.get("matches/count")["newest"]
    number = upload(desk, "a.csv", "id,text\nfiled,篮球决赛\n").json()["id"]
    desk.settled(subscription)
    yesterday = date.today() - timedelta(1)
    assert ids(desk, since=yesterday, until=yesterday) == ["1 ago"]
    assert ids(desk, until=yesterday) == ["1 ago", "3 ago"]
    assert ids(desk, since=date.min, until=date.max, newest=newest) == ["sent", "1 ago", "3 ago"]
    assert ids(desk, since=date.max) == []
    assert (
        ids(desk, source=f"upload:{number}") == ids(desk, label="体育", pushed=False) == ["filed"]
    )
    assert ids(desk, pushed=True, source="api") == ["sent"]
    assert desk.get("topics")["topics"][1]["volume"][-4:] == [1, 0, 1, 0]


def test_a_deleted_upload_is_gone_from_everything_and_can_come_again(desk, remote):
    subscription = desk.subscribe(remote(Reply(status=503)).url)
    texts = [item["text"] for item in stream.distinct("体育", 12)]
    number = upload(desk, "a.txt", "\n".join(texts), push=True).json()["id"]
    desk.post("judgements", {"id": desk.get("review")[0]["id"], "label": "体育"})
    assert sum(desk.counts(subscription).values()) == 12
    desk.call("DELETE", f"uploads/{number}")
    assert ids(desk) == ids(desk, q=texts[0]) == desk.get("review") == []
    assert desk.counts(subscription) == desk.service.labels.judged == {}
    assert desk.get("status")["items"] == sum(today(desk).values()) == 0
    assert desk.service.items.recent(10, 1000) == {}
    assert desk.get("uploads")["total"] == 0
    assert upload(desk, "a.txt", "\n".join(texts), push=True).json()["new"] == 12
    assert sum(desk.counts(subscription).values()) == 12


def test_an_export_has_every_match_and_no_formula(desk):
    desk.post(
        "items", [*stream.items("体育", 60), {"id": "f", "text": "=1+1 足球", "title": "@甲"}]
    )
    desk.post("items", stream.items("房产", 5))
    sheet = desk.client.get("/api/matches/export?label=体育").content.decode("utf-8-sig")
    rows = list(csv.DictReader(io.StringIO(sheet)))
    assert [row["id"] for row in rows] == ids(desk, label="体育", count=100)
    assert (rows[0]["text"], rows[0]["title"], len(rows)) == ("'=1+1 足球", "'@甲", 61)
    book = desk.client.get("/api/matches/export?q=1&format=xlsx").content
    cell = openpyxl.load_workbook(io.BytesIO(book)).active["C2"]
    assert (cell.value, cell.data_type) == ("=1+1 足球", "s")
    assert "label" in desk.client.get("/api/matches/export?q=absent").text


@pytest.mark.parametrize("mishap", ["lost", "damaged", "old index", "old database"])
def test_the_index_is_rebuilt_when_it_does_not_fit(desk, open_desk, tmp_path, mishap):
    desk.post("items", [{"id": "a", "text": "足球联赛"}])
    assert ids(desk, label="体育") == ["a"]
    desk.close()
    backup = shutil.copytree(desk.folder, tmp_path / "backup")
    desk = open_desk()
    desk.post("judgements", {"id": "a", "label": "房产"})
    assert ids(desk, label="房产") == ["a"]
    desk.close()
    index = desk.folder / item_index.INDEX_NAME
    if mishap == "lost":
        index.unlink()
    elif mishap == "damaged":
        index.write_bytes(index.read_bytes()[:4096].ljust(index.stat().st_size, b"\0"))
    else:
        shutil.copy(backup / (index.name if mishap == "old index" else "service.db"), desk.folder)
    assert ids(open_desk(), q="足球", label="体育" if mishap == "old database" else "房产") == ["a"]


def test_reviewers_get_different_items_and_a_conflict_is_told(desk):
    desk.post("items", stream.mixed(30))
    first, second = (
        [item["id"] for item in desk.get(f"review?count=12&reviewer={name}")] for name in "ab"
    )
    assert len({*first, *second}) == 24

    def judge(label, **seen):
        return desk.client.post("/api/judgements", json={"id": first[0], "label": label, **seen})

    theirs = judge("体育", replaces=None).json()["judgement"]
    refused = judge(None, replaces=None)
    assert refused.status_code == 409 and "体育" in refused.json()["detail"]
    assert judge("gone", replaces=theirs).status_code == 422
    assert list(desk.service.labels.judged.values()) == ["体育"]
    assert desk.service.labels.topics() == list(stream.TOPICS)
    assert judge(None, replaces=theirs).is_success
