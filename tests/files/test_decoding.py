import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.files.samples import xlsx
from wenheng.core.decoding import decode, read_text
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


def read(data, **options):
    return Reader(lines=True, **options).read_bytes(data, "a.txt").texts


@pytest.mark.parametrize("encoding", [None, "gbk", "gb2312", "cp936"])
@pytest.mark.parametrize("end", ["", "5", "太贵了"])
def test_windows_gbk_has_a_euro_sign(encoding, end):
    data = "朱镕基说运费要20".encode("gbk") + b"\x80" + f"{end}\n".encode("gbk")
    assert read(data, encoding=encoding) == [f"朱镕基说运费要20€{end}"]


@pytest.mark.parametrize(
    ("encoding", "name"), [("utf-8", "UTF-8"), ("gbk", "GBK"), ("big5", "Big5")]
)
@pytest.mark.parametrize("before", [0, 2, 40_000])
@pytest.mark.parametrize("damage", [lambda line: line[:-1], lambda line: line + b"\x92"])
def test_one_bad_byte_is_named_by_its_line(encoding, name, before, damage):
    line = "這款電腦的續航時間很長，在家也很好用".encode(encoding)
    data = b"\r\n".join([*[b"ascii"] * before, *[line] * before, damage(line), line])
    cause = f"a.txt: line {2 * before + 1:,} has a byte, 0x.., that is not valid .*{name}"
    with pytest.raises(InputError, match=cause):
        read(data)
    with pytest.raises(InputError, match=cause):
        decode(data, "a.txt")


@pytest.mark.parametrize("before", [1, 30_000])
@pytest.mark.parametrize(
    ("name", "line"),
    [("a.csv", "1,{}"), ("a.jsonl", '{{"text": "{}"}}'), ("a.txt", "{}"), ("a.md", "{}")],
)
def test_every_reader_names_the_line_of_a_bad_byte_in_utf_8(name, line, before):
    good = line.format("电池续航很长").encode() + b"\n"
    data = good * before + good.replace("池".encode(), b"\xe6") + good
    with pytest.raises(InputError, match=f"line {before + 1:,} has a byte, 0xE6, .* UTF-8"):
        Reader().read_bytes(data, name)


def test_a_file_in_two_encodings_is_refused():
    line = "这款电脑的续航时间很长\n"
    for first, second in (("gbk", "utf-8"), ("utf-8", "gbk")):
        with pytest.raises(InputError, match="line 31"):
            read(line.encode(first) * 30 + "续航时间很长".encode(second))


@pytest.mark.parametrize(
    ("typed", "encoding"),
    [
        ("浙江", "gbk"),
        ("电池\n续航\n充电", "gbk"),
        (f'<meta charset="iso-8859-1">{ENGLISH}£5 {ENGLISH}', "cp1252"),
        ("id,text\n1,It’s a “great” café — really\n2,The résumé isn’t good\n", "cp1252"),
        (f"{ENGLISH}It’s {ENGLISH}", "cp1252"),
        ('<meta charset="koi8-r">Привет', "koi8-r"),
        ('<meta charset="gbk">电池', "utf-8"),
        ('<meta charset="utf-8">电池', "gbk"),
    ],
)
def test_short_and_mislabelled_texts(typed, encoding):
    assert decode(typed.encode(encoding), "a.txt") == typed


@pytest.mark.parametrize(
    ("typed", "encoding"),
    [
        ("村庄\n博士\n玻璃", "gbk"),
        (f"{ENGLISH}汶川 {ENGLISH}", "gbk"),
        ("id,text\r1,It’s a “great” café — really\r2,The résumé isn’t good\r", "mac-roman"),
        ("Die Größe der Straße überrascht die Fußgänger.", "mac-roman"),
        (f"{ENGLISH}It’s {ENGLISH}", "mac-roman"),
        ("오늘은 날씨가 좋아서 친구와 함께 공원에 산책을 갔습니다.", "cp949"),
        ("今日は天気がとても良いので、公園へ散歩に行きました。", "cp932"),
        ("Сегодня хорошая погода, и мы пошли гулять в парк за рекой.", "cp1251"),
    ],
)
def test_what_is_unclear_is_refused_and_read_once_named(typed, encoding):
    data = f"a\n{typed}".encode(encoding)
    with pytest.raises(InputError, match=r"^a.txt: line 2 .* encoding=$"):
        read(data)
    assert read(data, encoding=encoding) == ["a", *typed.splitlines()]


@pytest.mark.parametrize(
    ("data", "kind"),
    [
        ('["电池", "续航"]'.encode(), "JSON"),
        ('{\n "电池": 3}'.encode(), "JSON"),
        (xlsx({"词": [["电池"]]}), "a workbook"),
        (b"\x80\x04\x95\0\0", "a workbook, a PDF or another binary file"),
    ],
    ids=["array", "object", "workbook", "binary"],
)
def test_a_word_list_that_is_something_else_says_so(data, kind, tmp_path):
    (path := tmp_path / "words.txt").write_bytes(data)
    with pytest.raises(InputError, match=f"words.txt is {kind}.*one entry on each line"):
        read_text(path)


def test_a_word_list_may_begin_with_brackets_and_quotes(tmp_path):
    (path := tmp_path / "words.txt").write_text(typed := '[\n]\n"\n{\n的\n', "utf-16")
    assert read_text(path).splitlines() == typed.splitlines()


def test_chinese_in_utf_16_with_no_bom_is_told_what_to_pass():
    data = "物流很快，包装也很好，下次还会再来\n屏幕有坏点，客服态度很差".encode("utf-16-le")
    with pytest.raises(InputError, match="encoding='utf-16-le'"):
        Reader().read_bytes(data, "a.txt")
