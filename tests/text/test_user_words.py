import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wenheng import Analyzer, WenhengError, segment
from wenheng.core.errors import AnalysisVersionWarning


@pytest.mark.parametrize(
    ("words", "text", "pieces"),
    [
        (
            ["Visual Studio", "β受体阻滞剂"],
            "安装Visual Studio，服用β受体阻滞剂",
            ["安装", "Visual Studio", "，", "服用", "β受体阻滞剂"],
        ),
        (["ai"], "用email联系AI", ["用", "email", "联系", "AI"]),
        (["星澜", "星澜云盘"], "用星瀾雲盤", ["用", "星瀾雲盤"]),
        (["人民"], "中华人民共和国", ["中华", "人民", "共和国"]),
        (["example", "http"], "http://example.com", ["http://example.com"]),
        (["《三体》"], "读《三体》", ["读", "《三体》"]),
    ],
)
def test_a_user_word_wins(words, text, pieces):
    assert segment(text, analyzer=Analyzer(words)) == pieces


@given(
    st.lists(st.text("甲乙丙！", min_size=1, max_size=4), max_size=8),
    st.text("甲乙丙！", max_size=20),
)
def test_matches_are_leftmost_and_longest(words, text):
    expected, gap, position = [], "", 0
    while position < len(text):
        match = max(
            (word for word in words if text.startswith(word, position)), key=len, default=""
        )
        if match:
            expected += [*segment(gap), match]
        gap = "" if match else gap + text[position]
        position += len(match) or 1
    assert Analyzer(words).segment(text) == expected + segment(gap)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gbk", "utf-16"])
def test_dictionary_files_as_people_save_them(tmp_path, encoding):
    lines = {
        "高铁 1": "高铁",
        "星澜云盘 nz 50": "星澜云盘",
        " 固态电池\t30\tn ": "固态电池",
        "量子点 nz": "量子点",
        "云原生　5": "云原生",
        "钠电池,5,n": "钠电池",
        "GPU\t1.5": "GPU",
        "星澜 brand": "星澜",
        "café au": "café au",
        "machine learning": "machine learning",
        "Visual Studio 10 nz": "Visual Studio",
        "iPhone 15 Pro": "iPhone 15 Pro",
    }
    path = tmp_path / "words.txt"
    path.write_bytes("\r\n\r\n".join(lines).encode(encoding))
    analyzer = Analyzer(dictionaries=path)
    assert set(analyzer.words) == set(lines.values())
    assert analyzer.segment("坐高铁回家") == ["坐", "高铁", "回家"]


def test_mistakes_are_named(tmp_path):
    (tmp_path / "essay.txt").write_text("词\n" + "长" * 300, encoding="utf-8")
    for arguments, cause in [
        ({"dictionaries": [tmp_path / "essay.txt"]}, "line 2"),
        ({"dictionaries": [tmp_path / "absent.txt"]}, "cannot read"),
        ({"words": "高铁"}, "list of words"),
        ({"words": None}, "list of words"),
        ({"words": [3]}, "a user word is a string"),
    ]:
        with pytest.raises(WenhengError, match=cause):
            Analyzer(**arguments)


def test_words_travel_and_leave_other_analyzers_alone():
    analyzer = Analyzer(["澜云盘上"], stem=False)
    assert "澜云盘上" in analyzer.segment("星澜云盘上线")
    assert "澜云盘上" not in segment("星澜云盘上线")
    assert pickle.loads(pickle.dumps(analyzer)) == analyzer
    assert Analyzer.from_settings(analyzer.to_settings()) == analyzer


def test_other_rules_are_never_silent():
    with pytest.warns(AnalysisVersionWarning, match="refit"):
        Analyzer.from_settings(Analyzer().to_settings() | {"version": "0-0-0"})


@pytest.mark.parametrize("separator", ",;\t")
def test_a_table_of_counts_may_lose_its_header(tmp_path, separator):
    path = tmp_path / "words.csv"
    path.write_text("大床房,396,300,0.04,nz\n标房,3,3,0.1,nz\n".replace(",", separator), "utf-8")
    assert Analyzer(dictionaries=[path]).words == ("大床房", "标房")
