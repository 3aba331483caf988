import os
import sys
from pathlib import Path

import pytest

from tests.files.samples import pdf, word
from wenheng.core.errors import InputError
from wenheng.files import Reader, UnreadableFileWarning


@pytest.fixture
def make(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def write(files):
        for name, content in files.items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_bytes(content.encode() if isinstance(content, str) else content)

    return write


def test_a_folder_is_read_in_order_without_its_litter(make):
    litter = ["~$作业.docx", ".DS_Store", ".git/HEAD", "Thumbs.db", "index/catalog.sqlite3"]
    make({"in/甲/作业.txt": "一样", "in/乙/作业.docx": word("一样")})
    make({f"in/{name}": b"\0" * 162 for name in litter})
    records = Reader().read("in")
    assert (records.ids, records.texts) == (["in/乙/作业.docx", "in/甲/作业.txt"], ["一样"] * 2)


def test_wildcards_work_without_a_shell_and_pass_over_lock_files(make):
    make({"a.docx": word("甲"), "~$a.docx": b"\0" * 162, "b.txt": "乙"})
    assert Reader().read("*.docx").texts == ["甲"]


def test_brackets_in_a_pattern_are_part_of_a_name_where_there_is_one(make):
    make({"[2024]作业/a.txt": "甲", "2作业/b.txt": "乙"})
    assert Reader().read("[2024]作业/*.txt").texts == ["甲"]
    assert Reader().read("[12]作业/*.txt").texts == ["乙"]


def test_unreadable_files_are_named_and_the_rest_are_read(make):
    make({"in/a.pdf": pdf(), "in/b.txt": "乙", "in/c.csv": "text,content\n1,2\n"})
    with pytest.warns(UnreadableFileWarning) as caught:
        assert Reader().read("in").texts == ["乙"]
    assert [str(warning.message).split(":")[0] for warning in caught] == [
        "skipped in/a.pdf",
        "skipped in/c.csv",
    ]
    with pytest.raises(InputError, match="text or content"):
        Reader().read(["in/b.txt", "in/c.csv"])


def test_nothing_to_read_is_an_error(make):
    make({"empty/.hidden": "", "bad/a.doc": "", "bad/b.doc": ""})
    with pytest.raises(InputError, match="no file or folder absent"):
        Reader().read(["bad", "absent"])
    with pytest.raises(InputError, match="no file to read in empty"):
        Reader().read("empty")
    with pytest.warns(UnreadableFileWarning), pytest.raises(InputError, match="none of the 2"):
        Reader().read("bad")


@pytest.mark.skipif(sys.platform != "linux", reason="needs links, and names in any encoding")
def test_links_and_names_in_gbk(make):
    make({os.fsdecode("in/期末作业.txt".encode("gbk")): "甲", "elsewhere/b.txt": "乙"})
    Path("in/loop").symlink_to("../in")
    Path("in/more").symlink_to("../elsewhere")
    assert Reader().read("in").ids == ["in/more/b.txt", "in/期末作业.txt"]


def test_a_folder_or_a_file_for_each_class(make):
    make(
        {
            "in/体育/2024/a.txt": "球队\t获胜\n比赛\t结束\n",
            "in/房产/b.txt": "楼盘",
            "in/房产/c.csv": "text\n房价",
        }
    )
    assert Reader(labelled=True).read("in").labels == ["体育", "房产", "房产"]
    make({"pos/a.txt": "好", "neg/a.txt": "差"})
    assert Reader(labelled=True).read(["pos", "neg"]).labels == ["pos", "neg"]
    make({"by/体育.txt": "球队\n比赛\n", "by/房产.txt": "楼盘\n"})
    assert Reader(labelled=True, lines=True).read("by").labels == ["体育", "体育", "房产"]
    for loose in ("pos/a.txt", "by"):
        with pytest.raises(InputError, match="no labels"):
            Reader(labelled=True).read(loose)


def test_take_across_files(make):
    make({"a.csv": "text,year\n甲,2023\n乙,2024\n", "b.jsonl": '{"text": "丙", "id": 7}'})
    taken = Reader().read(["a.csv", "b.jsonl"]).take([2, 1, 1, 0])
    assert taken.texts == ["丙", "乙", "乙", "甲"]
    assert taken.ids == ["7", "a.csv:3", "a.csv:3", "a.csv:2"]
    assert taken.column("Year") == ["", "2024", "2024", "2023"]
    assert taken.take([]).texts == []


def test_a_large_file_comes_in_batches_with_progress(make):
    make({"a.csv": "text\n" + "电池续航很长\n" * 200_000})
    shares = []
    sizes = [len(batch) for batch in Reader().batches("a.csv", shares.append)]
    assert sum(sizes) == 200_000 and max(sizes) < 70_000
    assert shares == sorted(shares) and shares[-1] == 1
