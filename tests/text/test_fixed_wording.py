"""What a source puts around its texts is found, and nothing else."""

import pytest

from tests.service import stream
from wenheng.text.fixed_wording import without_fixed_wording

FORMS = [
    "{text}…阅读全文",
    "{text}阅读全文",
    "【新华社】{text}",
    "{text}… Read more",
    "晚报 6 月 {day} 日消息，{text}",
    "{text} […] The post appeared first on Evening News.",
]
TEXTS = [item["text"] for item in stream.mixed(200)]


@pytest.mark.parametrize("count", [10, 100, 200])
@pytest.mark.parametrize("form", FORMS)
def test_the_wording_goes_and_a_shared_subject_stays(form, count):
    own = [f"{text[:4]}新能源汽车{text[4:]}" for text in TEXTS[:count]]
    dressed = [form.format(text=text, day=day) for day, text in enumerate(own)]
    assert without_fixed_wording(dressed + TEXTS[count:]) == own + TEXTS[count:]


def test_the_opening_of_a_body_goes_below_its_title():
    texts = [f"{text[:6]}\n本报讯：{text[6:]}" for text in TEXTS]
    found = [text.split() for text in without_fixed_wording(texts)]
    assert found == [[text[:6], text[6:]] for text in TEXTS]


def test_a_form_letter_stays_whole():
    texts = [f"{text[:2]}：您的验证码是{n}，请勿告诉他人。" for n, text in enumerate(TEXTS)]
    assert without_fixed_wording(texts) == texts


@pytest.mark.parametrize("odd", [[], [""] * 9, ["\0", "a\0b", "\ud800", "\n", "！"] * 9])
def test_odd_texts_keep_their_places(odd):
    assert len(without_fixed_wording(odd)) == len(odd)
    assert without_fixed_wording(odd + [f"{text}…阅读全文" for text in TEXTS])[len(odd) :] == TEXTS
