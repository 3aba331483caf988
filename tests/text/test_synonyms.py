import sys

import pytest

from wenheng.core.errors import InputError, MissingExtraError
from wenheng.text import synonyms
from wenheng.text.synonyms import read_synonyms


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gbk"])
@pytest.mark.parametrize(
    "lines",
    [
        ["Xa01A01= 电脑 计算机", "Xa01A02# 猫 狗", "Xa01A03@ 手机", "Xa01A04= 番茄　西红柿 "],
        ["# 我们的同义词", "电脑，计算机,,", "", '"番茄", "西红柿", 番茄'],
    ],
)
def test_reads_files_as_people_save_them(tmp_path, lines, encoding):
    path = tmp_path / "synonyms.txt"
    path.write_bytes("\r\n".join(lines).encode(encoding))
    assert read_synonyms(path) == (("电脑", "计算机"), ("番茄", "西红柿"))


def test_a_line_without_commas_is_named(tmp_path):
    path = tmp_path / "synonyms.txt"
    path.write_text("hard disk, hard drive\n电脑 计算机\n", encoding="utf-8")
    with pytest.raises(InputError, match=r"line 2.*commas"):
        read_synonyms(path)


@pytest.mark.parametrize("source", [["电脑", "计算机"], {"电脑": "计算机"}, [["电脑", 1]], 5])
def test_other_shapes_are_refused(source):
    with pytest.raises(InputError):
        read_synonyms(source)


def test_the_cilin_extra(monkeypatch):
    assert any({"番茄", "西红柿"} <= set(group) for group in read_synonyms("cilin"))
    synonyms._cilin.cache_clear()
    monkeypatch.setitem(sys.modules, "cilin", None)
    with pytest.raises(MissingExtraError):
        read_synonyms("cilin")
