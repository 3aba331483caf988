import random

import pypdfium2
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wenheng.core.messages import speaking
from wenheng.reports.copies import CopiesReport
from wenheng.reports.copies_selection import excerpt, ranked_pairs
from wenheng.reports.page import render, write_page
from wenheng.reports.report import InputsRead, NamedTexts
from wenheng.similarity.copies import check_copies

MARKUP = "</script><img src=x onerror=alert(1)><!-- {count}"


def han(length, seed):
    rng = random.Random(seed)
    return "".join(chr(rng.randrange(0x4E00, 0x9FA0)) for _ in range(length))


FIRST, SECOND, QUOTED = han(80, "first"), han(80, "second"), han(90, "quoted")
ESSAYS = {
    "Alder.txt": f"𠮷👍🏽\ud800\0{MARKUP}\n{FIRST}{han(3000, 1)}{SECOND}{han(50, 2)}{QUOTED}",
    "Birch.txt": f"Birch\n{SECOND}{han(3000, 3)}{FIRST[:40]}改动{FIRST[42:]}",
    MARKUP: han(300, 4),
    "Damson.txt": "",
}
SOURCES = {"reader.txt": han(50_000, 5) + QUOTED + han(50_000, 6), "unused.txt": han(500, 7)}


def report_of(essays, sources, language="zh"):
    texts, readings = list(essays.values()), list(sources.values())
    check = check_copies(texts, readings, each_other=True)
    sides = NamedTexts(list(essays), texts, {}), NamedTexts(list(sources), readings, {})
    with speaking(language):
        inputs = InputsRead(list(essays), ["Elder.docx is damaged"])
        return render(CopiesReport(check, True, 24, *sides), inputs)


@pytest.fixture
def show(browser, tmp_path):
    """Opens a report, and fails the test on any error, dialog or request for something else."""
    page = browser.new_page()
    faults = []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("dialog", lambda dialog: (faults.append(dialog), dialog.dismiss()))
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.on("request", lambda r: r.is_navigation_request() or faults.append(r.url))

    def open_report(html, fragment=""):
        write_page(tmp_path / "report.html", html)
        page.goto((tmp_path / "report.html").as_uri() + fragment)
        return page

    yield open_report
    page.close()
    assert faults == []


def test_the_overview_says_what_was_searched_and_lists_each_pair_once(show):
    page = show(report_of(ESSAYS, SOURCES, "en"))
    assert "each other and the sources given (2)" in page.inner_text("header")
    assert "original" not in page.inner_text("body").lower()
    assert page.locator("#pairs tbody tr").count() == 2
    assert "No text to check" in page.inner_text("#essays tr.empty")
    page.fill("#find", "IMG")
    assert page.locator("#essays tbody tr:visible a").all_inner_texts() == [MARKUP]


def test_highlights_are_exact_and_linked(show):
    page = show(report_of(ESSAYS, SOURCES), "#essay-0")
    assert page.locator("#detail .text mark:not(.furniture)").all_text_contents() == [
        FIRST,
        SECOND,
        QUOTED,
    ]
    assert MARKUP in page.text_content("#detail .text")
    page.locator("#detail .text mark:not(.furniture)").first.click()
    page.wait_for_selector(".sides")
    assert page.locator(".sides .changed").all_text_contents() == [FIRST[40:42], "改动"]

    page.locator(".sides .text").first.locator("mark[tabindex]").last.click()
    current = page.locator("mark.current")
    assert current.all_text_contents() == [SECOND, SECOND]
    for mark in current.all():
        assert 0 < mark.bounding_box()["y"] < page.viewport_size["height"]
    page.get_by_text("下一处").click()
    assert current.first.text_content() == FIRST
    page.get_by_text("返回总览").click()
    page.wait_for_selector("#overview")


def test_script_width_and_case_are_not_shown_as_differences(show):
    essays = {
        "a": "这条老街的路面在2023年重新铺过，两旁装上了LED路灯，收橘子的货车开到了果园边。",
        "b": "這條老街的路面在２０２３年重新鋪過，兩旁裝上了led路燈，收蘋果的貨車開到了果園邊。",
    }
    page = show(report_of(essays, {}), "#pair-0-essay-1")
    assert page.locator(".sides .changed").all_text_contents() == ["橘子", "蘋果"]


def test_a_long_source_is_shown_only_around_its_passages(show):
    html = report_of(ESSAYS, SOURCES)
    assert len(html) < 60_000
    page = show(html, "#pair-0-source-0")
    assert page.locator("mark.current").all_text_contents() == [QUOTED, QUOTED]


def test_a_students_printout_names_no_classmate(show):
    page = show(report_of(ESSAYS, SOURCES, "en"), "#essay-0")
    assert "Birch" in page.inner_text("body")
    printed = "".join(p.get_textpage().get_text_range() for p in pypdfium2.PdfDocument(page.pdf()))
    assert all(wanted in printed for wanted in ("Alder", "reader.txt", "classmate"))
    assert not any(name in printed for name in ("Birch", "Damson", "Elder"))


def test_hidden_names_stay_hidden_through_clicks_and_a_reload(show):
    page = show(report_of(ESSAYS, SOURCES, "en"), "#essay-0")
    page.get_by_label("Hide classmates' names").click()
    page.wait_for_selector(".student")
    page.locator("#detail .text mark:not(.furniture)").first.click()
    page.reload()
    assert page.get_by_label("Hide classmates' names").is_checked()
    assert page.locator("a:visible").count() == 0
    assert not any(name in page.inner_text("body") for name in ("Birch", "Damson", "Elder"))


def test_a_students_copy_holds_nothing_of_a_classmate(show):
    page = show(report_of(ESSAYS, SOURCES, "en"), "#essay-0")
    with page.expect_download() as download:
        page.get_by_text("Save this student's copy").click()
    saved = download.value.path().read_text("utf-8")
    assert all(wanted in saved for wanted in ("Alder", FIRST, "reader.txt", "classmate"))
    assert not any(other in saved for other in ("Birch", "Damson", "Elder", han(20, 3), "<script"))


def test_a_pair_also_marks_what_came_from_a_source(show):
    page = show(report_of(ESSAYS, SOURCES), "#pair-0-essay-1")
    assert page.locator(".sides mark.sourced").all_text_contents() == [QUOTED]


def test_500_essays_stay_small_and_a_crowd_of_identical_ones_takes_one_row(show):
    texts = [han(800, "same" if number < 200 else number) for number in range(500)]
    texts[499] += texts[498][:100]
    html = report_of({f"{number}.txt": text for number, text in enumerate(texts)}, {})
    assert len(html.encode()) < 1.5 * len("".join(texts).encode())
    page = show(html)
    crowd, pair = page.locator("#pairs tbody tr").all_inner_texts()
    assert "另有 198 篇" in crowd
    assert "498.txt" in pair
    assert page.locator("#pairs tbody tr").first.locator("a[href^='#essay']").count() == 200
    page.click("#essays >> text='199.txt'")
    assert page.text_content("#detail .text mark") == texts[199]


def test_a_long_common_passage_is_pointed_out(show):
    essays = {str(number): han(200, "prompt") + han(500, number) for number in range(12)}
    page = show(report_of(essays, {}, "en"))
    assert "a source that was not given" in page.inner_text("#overview .notice")
    assert "In 12 essays" in page.inner_text(".quotation")


def test_a_chain_of_resemblances_hides_no_pair():
    text = han(1300, 1)
    check = check_copies([text[:1000], text[150:1150], text[300:]])
    assert {2} <= {essay for pair in ranked_pairs(check) for essay in pair.copy[:2]}


@given(st.lists(st.tuples(st.integers(0, 6900), st.integers(1, 600)), min_size=1))
def test_an_excerpt_keeps_every_span(starts_and_lengths):
    source = han(7500, 1)
    spans = [(start, start + length) for start, length in starts_and_lengths]
    text, moved = excerpt(source, spans)
    assert [text[slice(*moved[span])] for span in spans] == [source[slice(*s)] for s in spans]
