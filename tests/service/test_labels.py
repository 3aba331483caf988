from tests.service import stream
from wenheng.files import Reader


def test_a_judgement_replaces_its_own_row_from_an_exported_table(desk, open_desk):
    texts = ["-3度寒潮", "=足球", "足球\r\n联赛"]
    for text in texts:
        desk.post("judgements", {"text": text, "label": "房产"})
    exported = desk.client.get("/api/labels/export").content
    read = Reader().read_bytes(exported, "labels.csv").texts[-len(texts) :]
    desk = open_desk([*stream.examples(), *((text, "房产") for text in read)])
    for text in texts:
        desk.post("judgements", {"text": text, "label": None})
    assert desk.service.labels.training_set() == [*stream.examples(), *((t, None) for t in texts)]


def test_a_label_in_use_is_not_removed_by_a_plain_request(desk, remote):
    for label in ("体肓", "天气"):
        desk.post("labels", {"label": label})
    desk.subscribe(remote().url, labels=["天气"])
    for label, status in (("体育", 422), ("天气", 422), ("体肓", 204)):
        assert desk.client.delete("/api/labels", params={"label": label}).status_code == status
    assert desk.get("status")["labels"] == [*stream.TOPICS, "天气"]


def test_words_are_marked_only_where_a_topic_is_in_question(open_desk):
    nones = [(text, None) for text in stream.headlines("天气", 200)]
    desk = open_desk([*stream.examples(), *nones])
    texts = {"near": "足球联赛决赛", "far": "暴雨台风降温寒潮预警大雾球迷"}
    desk.post("items", [{"id": id_, "text": text} for id_, text in texts.items()])
    marked = {each["id"]: any(run["marked"] for run in each["runs"]) for each in desk.get("review")}
    assert marked == {"near": True, "far": False}
