"""What a source puts around its items decides nothing."""

from tests.service import stream
from wenheng.service.core import Service


def dressed(items):
    return [item | {"text": f"{item['text']}。详情见正文，欢迎关注晚报快讯。"} for item in items]


def test_a_feed_s_items_keep_their_topics_and_make_none_of_their_own(tmp_path):
    texts = [item["text"] for item in dressed(stream.mixed(50, 2))]
    wanted = [item["id"][:2] * (item["id"][:2] in stream.TOPICS) for item in stream.mixed(50, 2)]
    with Service(tmp_path, stream.examples()) as service:
        service.ingest.add(stream.mixed(400))
        service.ingest.add(dressed(stream.mixed(100, 1)), source="feed:1")
        service.trainer.retrain()
        assert not any("晚报" in "".join(each.keywords) for each in service.topics.suggest())
    with Service(tmp_path) as service:
        assert service.trainer.model.verdicts(texts, {}).labels.tolist() == wanted
