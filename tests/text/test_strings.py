import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wenheng import InputError, segment
from wenheng.text.strings import Strings, flat

# Python stores a string in one, two or four bytes a character.
STRINGS = st.lists(st.text(st.sampled_from("a\0é汉\ud800😀")), max_size=40)


@settings(derandomize=True, deadline=None)
@given(STRINGS)
def test_strings_come_back_as_they_went_in(strings):
    held = Strings.of(strings)
    assert held.codes.tolist() == list(map(ord, "".join(strings)))
    assert held.tolist() == strings


def test_too_many_characters_are_refused(monkeypatch):
    monkeypatch.setattr(flat, "MAX_CHARACTERS", 5)
    assert Strings.of(["abc", "de"]).tolist() == ["abc", "de"]
    with pytest.raises(InputError, match="characters"):
        Strings.of(["abc", "def"])


def test_no_reference_is_leaked():
    text = "".join(["固态", "电池"])
    before = sys.getrefcount(text)
    pieces, expected = segment(text), [text[:2] + "!"]
    Strings.of([text])
    assert sys.getrefcount(text) == before
    assert sys.getrefcount(pieces[0]) == sys.getrefcount(expected[0])
