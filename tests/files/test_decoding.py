import pytest
from hypothesis import given
from hypothesis import strategies as st

from wenheng.core.decoding import decode
from wenheng.core.errors import InputError
from wenheng.files import Reader

ENGLISH = "The quick brown fox jumps over the lazy dog. "


@pytest.mark.parametrize(
    ("rare", "encoding"),
    [("北京大学", "gbk"), ("臺灣大學", "big5"), ("café “déjà vu”", "cp1252"), ("é", "utf-8")],
)
@pytest.mark.parametrize("before", [ENGLISH * 10, ENGLISH * 9000, f"{ENGLISH}\n" * 9000], ids=len)
def test_a_file_that_is_mostly_ascii_is_never_garbled(before, rare, encoding):
    text = f"{before}{rare} {ENGLISH * 10}"
    assert decode(text.encode(encoding), "a.txt") == text
    assert Reader().read_bytes(text.encode(encoding), "a.txt").texts == [text]


@pytest.mark.parametrize("encoding", ["utf-8", "gbk", "cp950", "utf-16"])
@pytest.mark.parametrize("shift", range(3))
def test_a_long_text_is_known_wherever_the_sample_and_the_blocks_end(encoding, shift):
    text = "a" * shift + "這款電腦的續航時間很長，在家裏也很好用。" * 8000
    assert Reader().read_bytes(text.encode(encoding), "a.txt").texts == [text]


@given(
    st.lists(st.sampled_from(["电池", "上", "👍", "\n", "a", ENGLISH])).map("".join),
    st.sampled_from(["utf-16-le", "utf-16-be"]),
)
def test_utf_16_with_a_bom_is_always_known(text, encoding):
    assert decode(f"\ufeffa{text}".encode(encoding), "a.txt") == f"a{text}"


def test_the_encoding_can_be_named():
    data = "电池\n".encode("utf-16-le")
    assert Reader(encoding="utf-16-le").read_bytes(data, "a.txt").texts == ["电池\n"]
    with pytest.raises(InputError, match="encoding="):
        Reader(encoding="ascii").read_bytes("电池".encode(), "a.txt")
    for name in ("gkb", "hex"):
        with pytest.raises(InputError, match="is no encoding"):
            Reader(encoding=name)


def test_the_gbk_corpus_reads_as_gbk(corpora):
    records = Reader().read(corpora.folder / "gbk-files")
    assert len(records) > 1
    for path, text in zip(records.ids, records.texts, strict=True):
        with open(path, encoding="gb18030") as file:  # noqa: PTH123
            assert text == file.read()
