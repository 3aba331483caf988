import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wenheng.text.characters import CODE_MASK
from wenheng.text.lexicon import lexicon
from wenheng.text.lexicon.cache import load_or_build
from wenheng.text.strings import Strings, StringTable


def test_every_word_is_found_under_its_own_id():
    built_in = lexicon()
    assert np.array_equal(built_in.find(built_in.words), np.arange(built_in.size))
    assert (built_in.find(Strings.of(["", "星澜云盘", "gpu"])) < 0).all()


def test_folding_twice_changes_nothing():
    folded = lexicon().table & CODE_MASK
    assert np.array_equal(folded[folded], folded)


def test_function_words_hold_no_negation_or_content():
    ids = lexicon().find(Strings.of(["的", "我们", "因为", "不", "没有", "好", "开始"]))
    assert lexicon().is_function_word[ids].tolist() == [True] * 3 + [False] * 4


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[:-9],
        lambda data: data[:-1] + b"\x07",
        lambda data: data.replace(b"\x17\0\0\0", b"\x18\0\0\0"),
        lambda data: data.replace(b"<i8", b"<f8"),
    ],
)
def test_a_sound_cache_is_reused_and_a_damaged_one_is_rebuilt(tmp_path, damage):
    builds = []

    def build():
        builds.append(1)
        return {"numbers": np.arange(24).reshape(6, 4)}

    path = tmp_path / "cache" / "lexicon.bin"
    load_or_build(path, build)
    load_or_build(path, build)
    assert len(builds) == 1
    path.write_bytes(damage(path.read_bytes()))
    assert load_or_build(path, build)["numbers"][5, 3] == 23
    load_or_build(path, build)
    assert len(builds) == 2


def test_arrays_are_built_where_nothing_can_be_written(tmp_path):
    (tmp_path / "file").touch()
    arrays = load_or_build(tmp_path / "file" / "lexicon.bin", lambda: {"numbers": np.arange(3)})
    assert arrays["numbers"].tolist() == [0, 1, 2]


@given(st.lists(st.lists(st.text("ab\0猫\ud800", max_size=3), max_size=50), max_size=4))
def test_a_string_table_behaves_as_a_dict(batches):
    table, model = StringTable(), {}
    for batch in batches:
        strings = Strings.unpack(Strings.of(batch).pack("name"), "name")
        assert table.find(strings).tolist() == [model.get(text, -1) for text in batch]
        assert table.add(strings).tolist() == [model.setdefault(text, len(model)) for text in batch]
    assert table.strings.tolist() == list(model)
