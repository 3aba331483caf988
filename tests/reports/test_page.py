import pytest
from hypothesis import given
from hypothesis import strategies as st

from wenheng import WenhengError
from wenheng.core.marks import marked_runs
from wenheng.reports.page import Label, language_of, render, write_page

places = st.integers(0, 12)


@given(st.text(min_size=12, max_size=12), st.lists(st.tuples(places, places, places), max_size=5))
def test_runs_join_to_the_text_and_mark_exactly_the_spans(text, spans):
    runs = marked_runs(text, spans)
    assert "".join(run.text for run in runs) == text
    for place, mark in enumerate(run.mark for run in runs for _ in run.text):
        owners = {owner for start, end, owner in spans if start <= place < end}
        assert mark in (owners or {None})


def test_a_page_is_escaped_and_survives_a_lone_surrogate(tmp_path):
    labels = {"title": Label("<b>报告\ud800\0", "Report")}
    write_page(tmp_path / "a.html", render("base.html", labels, "zh"))
    assert "<h1>&lt;b&gt;报告\ufffd\ufffd</h1>" in (tmp_path / "a.html").read_text("utf-8")
    assert "<h1>Report</h1>" in render("base.html", labels, "en")
    with pytest.raises(WenhengError, match="cannot write"):
        write_page(tmp_path / "absent" / "a.html", "")


def test_the_language_follows_the_texts():
    assert language_of(["安装 Visual Studio 以后"]) == "zh"
    assert language_of(["The word 电池 means a battery"]) == "en"
