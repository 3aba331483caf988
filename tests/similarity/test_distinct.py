from hypothesis import given
from hypothesis import strategies as st

from wenheng.similarity.distinct import collapse
from wenheng.text.batch import CHUNK_ROWS


def check(texts):
    distinct, positions, row_of = collapse(texts)
    assert distinct == list(dict.fromkeys(texts))
    assert [distinct[row] for row in row_of] == texts
    assert positions.tolist() == list(map(texts.index, distinct))


@given(st.lists(st.text("aé文👍\0\ud800", max_size=2)))
def test_texts_collapse_as_they_do_in_a_dict(texts):
    check(texts)


def test_a_repeat_is_found_in_a_later_chunk():
    check([str(number % 1000) for number in range(2 * CHUNK_ROWS + 1)])
