import json
import pickle
import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wenheng import Index, InputError
from wenheng.search.passages import cut_passages

BOOK = "𠮷田的前言。" * 20 + "\f\f固态电池即将量产。\n" + "绿茶很好。" * 30


@given(
    st.lists(st.sampled_from(["天气" * 40, "晴。", "，", "word ", "\n", "\f", "  "]), max_size=30)
)
def test_passages_are_short_stay_on_a_page_and_lose_nothing(parts):
    text, covered = "".join(parts), set()
    for start, end, page in cut_passages(text, 50):
        assert end - start <= 50 and "\f" not in text[start:end]
        assert page == 1 + text.count("\f", 0, start)
        covered.update(range(start, end))
    assert all(at in covered for at, character in enumerate(text) if not character.isspace())


def passages_of(text, size):
    return [text[start:end] for start, end, _ in cut_passages(text, size)]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_hard_wrap_does_not_end_a_passage(newline):
    paragraph = textwrap.fill("The kettle switches itself off when it boils dry. " * 5, 37)
    paragraph = paragraph.replace("\n", newline)
    assert passages_of((paragraph + 2 * newline) * 3, 300) == [paragraph] * 3


def test_a_full_width_point_ends_a_sentence_but_not_a_number():
    found = passages_of("实验表明，错误率降低了０．４％，效果很好．" * 20, 100)
    assert all(passage.endswith("很好．") for passage in found)


def test_a_long_paragraph_is_cut_where_its_subject_changes():
    tea = "龙井绿茶产于杭州。杭州的绿茶以龙井最有名。龙井绿茶在清明前采摘。清明的龙井最贵。"
    battery = "固态电池即将量产。量产的固态电池更安全。" * 3 + "固态电池的成本仍然很高。"
    assert passages_of(tea + battery, 100) == [tea, battery]


def test_a_hit_is_a_passage_that_goes_with_its_document(build):
    index = build(passages=60)
    index.add(["book", 2, 3], [BOOK, "绿茶", ""], fields=[{"书": float("nan")}, {"书": 1}, None])
    [hit] = index.search("电池", phrase="即将量产")
    assert (hit.id, hit.page, hit.text) == ("book", 3, BOOK[hit.start : hit.end])
    assert json.loads(json.dumps(hit.to_dict(), allow_nan=False))["fields"] == {"书": None}
    assert pickle.loads(pickle.dumps(hit)) == hit and index.get("book").text == BOOK
    everything = index.search("绿茶", 99)
    assert everything.total > len(index) == 3 and index.search("绿茶", 2) == everything[:2]
    assert [hit.id for hit in index.search("绿茶", where={"书": 1})] == [2]
    assert [hit.id for hit in index.search_like("book")] == [2]
    index.add(["book"], ["咖啡"])
    assert index.search("电池") == [] and index.search("绿茶").total == 1


def test_removed_passages_count_for_nothing(build):
    documents = dict.fromkeys(range(9), BOOK)
    index = build(documents | {9: BOOK}, passages=60)
    index.remove([9])
    assert index.info().removed == 1
    assert index.search("绿茶", 99) == build(documents, passages=60).search("绿茶", 99)


def test_the_size_changes_only_by_a_rebuild(build):
    index = build({1: BOOK})
    with pytest.raises(InputError, match="whole documents"):
        Index(index.path, passages=60)
    index.rebuild(passages=60)
    assert Index(index.path).search("电池")[0].page == 3
    index.rebuild(passages=0)
    assert index.search("电池")[0].text == BOOK
