"""Starting from nothing, and renaming, merging and deleting topics."""

import json

import pytest

from tests.service import stream
from tests.service.remote import wait_for
from wenheng import find_topics
from wenheng.service.core import Service


def pick(desk, *subjects):
    found = desk.get("topics/suggestions")["topics"]
    picks = [
        {"label": subject, "seeds": [seed["id"] for seed in topic["seeds"]]}
        for subject in subjects
        for topic in found
        if topic["seeds"][0]["id"].startswith(subject)
    ]
    return desk.post("topics", picks)


def exported(desk):
    lines = desk.client.get("/api/labels/export?format=jsonl").text.splitlines()
    return [(row["text"], row["label"]) for row in map(json.loads, lines)]


def totals(desk):
    shown = desk.get("topics")
    counts = {topic["label"]: sum(topic["volume"]) for topic in shown["topics"]}
    return counts | {None: sum(shown["unlabelled_volume"])}


def labels_of(desk, *subjects):
    texts = [stream.headlines(subject, 1, "new")[0] for subject in subjects]
    return [answer["label"] for answer in desk.post("classify", {"texts": texts})]


def test_a_desk_with_no_topics_takes_items_and_answers_everything(open_desk):
    desk = open_desk()
    assert desk.get("topics/suggestions")["topics"] == desk.get("review") == []
    desk.post("items", stream.mixed(10))
    desk = open_desk()
    assert desk.post("retrain")["model"]["problem"] is None
    assert desk.client.post("/api/release").status_code == 422
    assert (totals(desk), labels_of(desk, "体育"), exported(desk)) == ({None: 10}, [None], [])
    assert len(desk.get("review")) == 10
    desk.post("judgements", {"id": "体育-0-0", "label": "体育"})
    assert desk.post("retrain")["model"]["topics"] == ["体育"]


def test_picked_topics_make_a_working_desk_and_pass_for_no_judgements(open_desk, remote):
    desk, hook = open_desk(), remote()
    desk.post("items?push=false", stream.mixed(1100))
    assert pick(desk, "体育", "天气") == ["体育", "天气"]
    assert totals(desk) == pytest.approx({"体育": 220, "天气": 220, None: 660}, abs=15)
    desk = open_desk()
    subscription = desk.subscribe(hook.url)
    desk.post("items", stream.distinct("体育", 3, 1) + stream.distinct("美食", 3, 1))
    assert desk.settled(subscription) == {"sent": 3}
    desk.get("review?count=200")  # Draws spot checks, and seeds among them.
    desk.post("retrain")
    for topic in desk.get("topics")["topics"]:
        assert (topic["examples"], topic["judged"], topic["precision"]["value"]) == (0, 0, None)
        assert topic["chosen_by"]["program"] >= 20
    assert desk.get("status")["judgements"] == 0
    assert exported(desk) == [("", "体育"), ("", "天气")]
    assert pick(desk, "体育", "美食") == ["体育", "天气", "美食"]
    assert totals(desk)["美食"] == pytest.approx(223, abs=15)


def test_a_judgement_or_a_deletion_takes_the_place_of_a_seed(open_desk):
    desk = open_desk()
    desk.post("items", stream.mixed(100))
    desk.post("topics", [{"label": "体育", "seeds": ["体育-0-0", "体育-0-1", "天气-0-0"]}])
    desk.post("judgements", {"id": "天气-0-0", "label": None})
    desk.service.deletion.delete([desk.service.items.get("体育-0-1").seq])
    kept, wrong = (stream.headlines(subject, 1)[0] for subject in ("体育", "天气"))
    assert desk.service.labels.training_set() == [(wrong, None), (kept, "体育")]
    assert desk.get("labels/examples?label=体育&chosen_by=program") == {"total": 1, "texts": [kept]}


def test_a_short_stream_holds_pushes_until_the_editor_says(open_desk, remote):
    desk, hook = open_desk(), remote()
    desk.post("items?push=false", stream.mixed(200))
    pick(desk, "体育")
    subscription = desk.subscribe(hook.url)
    assert desk.post("items", stream.distinct("体育", 2, 1) + stream.items("美食", 2, 1))["holding"]
    assert desk.counts(subscription) == {}
    assert desk.post("release")["holding"] is None
    wait_for(lambda: len(hook.received) == 2)
    assert open_desk().post("retrain")["holding"] is None


@pytest.fixture
def busy(open_desk, remote):
    desk = open_desk(stream.examples(["体育", "房产", "天气"]), closed_set=True)
    desk.post("items", stream.items("体育", 5) + stream.items("房产", 7) + stream.items("天气", 9))
    desk.post("judgements", {"id": "天气-0-0", "label": "体育"})
    desk.subscribe(remote().url, labels=["体育", "房产"])
    return desk


@pytest.mark.parametrize(
    ("to", "counts", "subscribed"),
    [
        ("运动", {"运动": 6, "房产": 7, "天气": 8, None: 0}, ["运动", "房产"]),
        ("房产", {"房产": 13, "天气": 8, None: 0}, ["房产"]),
        (None, {"房产": 7, "天气": 8, None: 6}, ["房产"]),
    ],
    ids=["rename", "merge", "delete"],
)
def test_a_change_of_topic_reaches_everything(busy, open_desk, to, counts, subscribed):
    if to:
        busy.call("PATCH", "labels", {"label": "体育", "to": to, "merge": to == "房产"})
    else:
        busy.call("DELETE", "labels?label=体育&with_examples=true")

    def check(desk):
        assert list(totals(desk).items()) == list(counts.items())
        assert (
            desk.get("items/天气-0-0")["label"] == desk.get("items/体育-0-0")["first_label"] == to
        )
        assert labels_of(desk, "体育", "天气") == [to, "天气"]
        assert desk.get("subscriptions")[0]["labels"] == subscribed
        assert "体育" not in dict(exported(desk)).values()
        assert set(desk.get("review")[0]["probabilities"]) == set(counts) - {None}

    check(busy)
    busy.close()
    with Service(busy.folder) as reopened:
        assert reopened.trainer.promoted.number == 1
        assert reopened.trainer.model.verdicts(["足球联赛"], {}).labels.tolist() == [to or ""]
    desk = open_desk()
    desk.post("retrain")
    check(desk)


def test_two_topics_can_trade_names_and_all_can_go(desk, open_desk):
    for label, to in (("体育", "x"), ("房产", "体育"), ("x", "房产")):
        desk.call("PATCH", "labels", {"label": label, "to": to})
    assert labels_of(desk, "体育", "房产") == ["房产", "体育"]
    for label in stream.TOPICS:
        desk.call("DELETE", f"labels?label={label}&with_examples=true")
        assert desk.post("retrain")["model"]["problem"] is None
    assert labels_of(open_desk(), "体育", "房产") == [None, None]


def test_starting_with_the_same_file_undoes_no_change_of_topics(busy):
    examples = stream.examples(["体育", "房产", "天气"])
    busy.call("PATCH", "labels", {"label": "体育", "to": "运动"})
    busy.call("DELETE", "labels?label=天气&with_examples=true")
    busy.close()
    for given, topics in (
        (examples, ["运动", "房产"]),
        (examples[1:], ["运动", "房产", "天气"]),
    ):
        with Service(busy.folder, given) as service:
            assert service.labels.topics() == topics
            assert service.trainer.model.verdicts(["足球联赛"], {}).labels.tolist() == ["运动"]


def test_a_refused_change_changes_nothing(busy, remote):
    busy.subscribe(remote().url, labels=["天气"])
    before = totals(busy), exported(busy)
    for method, path, body in (
        ("DELETE", "labels?label=天气&with_examples=true", None),
        ("PATCH", "labels", {"label": "体育", "to": "房产"}),
        ("PATCH", "labels", {"label": "体育", "to": "gone", "merge": True}),
        ("PATCH", "labels", {"label": "gone", "to": "new"}),
        ("POST", "topics", [{"label": "new", "seeds": ["gone"]}]),
    ):
        assert busy.client.request(method, f"/api/{path}", json=body).status_code == 422
    assert (totals(busy), exported(busy)) == before
    assert labels_of(busy, "天气") == ["天气"]


def test_an_item_on_its_way_in_gets_the_new_name(desk, monkeypatch):
    database = desk.service.database

    def rename_first():
        monkeypatch.delattr(database, "write")
        desk.service.topics.replace("体育", "运动")
        return database.write()

    monkeypatch.setattr(database, "write", rename_first)
    desk.post("items", stream.items("体育", 1))
    assert desk.get("items/体育-0-0")["first_label"] == "运动"


@pytest.mark.parametrize("name", ["None", "Off topic", "off-topic", "与我无关", " 与我 无关"])
def test_no_topic_is_named_as_the_none_button(desk, name):
    desk.post("items", stream.items("体育", 1))
    for method, path, body in (
        ("POST", "labels", {"label": name}),
        ("PATCH", "labels", {"label": "体育", "to": name}),
        ("POST", "topics", [{"label": name, "seeds": ["体育-0-0"]}]),
    ):
        assert desk.client.request(method, f"/api/{path}", json=body).status_code == 422
    desk.post("judgements", {"text": "红烧肉", "label": name})
    assert desk.service.labels.judged == {"红烧肉": None}
    assert desk.service.labels.topics() == list(stream.TOPICS)


def test_a_topic_s_seeds_reach_beyond_its_centre(tmp_path):
    with Service(tmp_path) as service:
        service.ingest.add(stream.mixed(500))
        largest = service.topics.suggest()[0]
        found = find_topics(list(service.items.recent(500, 10**6)))
    ranked = [text for _, text in found.typical(0, 500)]
    places = [ranked.index(item.text) / len(ranked) for item in largest.seeds]
    assert len(places) == 20 and places == sorted(places)
    assert places[0] == 0 and 0.7 < places[-1] < 0.8
