import pytest

from wenheng.similarity.overlap import without_words_of, worded
from wenheng.vectors.options import Options


@pytest.mark.parametrize(
    ("model", "answer", "missed"),
    [
        ("电脑需要氧气", "計算機需要氧氣", []),
        ("植物需要水", "绿色植物需要水分", ["水"]),
        ("The batteries of modern art", "A BATTERY will start", ["modern", "art"]),
        ("氧气", "", ["氧气"]),
    ],
)
def test_missed_words(model, answer, missed):
    ours, theirs = worded([model, answer], Options(stop_words=True, synonyms=[["计算机", "电脑"]]))
    assert [model[slice(*spans[0])] for spans in ours.missing_from(theirs)] == missed


def test_the_questions_words_are_blanked_in_place():
    texts = ["𠮷植物需要阳光", "", "Plants need light"]
    blanked = without_words_of("绿色植物需要什么？What does a plant need?", texts, Options())
    assert blanked == ["𠮷    阳光", "", "            light"]
