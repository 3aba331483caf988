"""What a source puts around its items decides nothing."""

import pytest

from tests.service import stream
from wenheng.service.core import Service
from wenheng.service.learning.templates import find_templates, without_templates

FORMS = [
    "{text}。详情见正文，欢迎关注晚报快讯。",
    "晚报 6 月 {day} 日消息，{text}",
    "{text} […] The post appeared first on Evening News.",
]


def dressed(form, items):
    return [
        item | {"text": form.format(text=item["text"], day=day)} for day, item in enumerate(items)
    ]


def test_a_feed_s_items_keep_their_topics_and_make_none_of_their_own(tmp_path):
    texts = [item["text"] for item in dressed(FORMS[0], stream.mixed(50, 2))]
    wanted = [item["id"][:2] * (item["id"][:2] in stream.TOPICS) for item in stream.mixed(50, 2)]
    with Service(tmp_path, stream.examples()) as service:
        service.ingest.add(stream.mixed(400))
        service.ingest.add(dressed(FORMS[0], stream.mixed(100, 1)), source="feed:1")
        service.trainer.retrain()
        assert not any("晚报" in "".join(each.keywords) for each in service.topics.suggest())
    with Service(tmp_path) as service:
        assert service.trainer.model.verdicts(texts, {}).labels.tolist() == wanted


@pytest.mark.parametrize("form", FORMS)
def test_one_site_s_template_is_found_among_others_and_its_subject_stays(tmp_path, form):
    own = [item | {"url": "https://a.example/1"} for item in stream.mixed(10, 1)]
    own = [item | {"text": f"{item['text'][:4]}新能源汽车{item['text'][4:]}"} for item in own]
    with Service(tmp_path) as service:
        service.ingest.add(dressed(form, own) + stream.mixed(200))
        templates = find_templates(service.database, service.items.recent(1000, 10**6))
    texts = [item["text"] for item in dressed(form, own)]
    assert without_templates(texts, templates) == [item["text"] for item in own]
