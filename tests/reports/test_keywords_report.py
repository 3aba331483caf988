from wenheng import KeywordExtractor
from wenheng.core.messages import speaking
from wenheng.reports.keywords import KeywordsReport
from wenheng.reports.page import render, write_page
from wenheng.reports.report import NamedTexts

HOSTILE = '<img src=x onerror="document.title=1"></div>'


def report_of(texts, language, names=None, groups=None):
    extractor = KeywordExtractor()
    rows = NamedTexts(names or list(map(str, range(len(texts)))), texts, {})
    terms = groups and extractor.by_group(texts, groups)
    with speaking(language):
        return render(
            KeywordsReport(extractor, 3, extractor.extract(texts, 3), rows, groups, terms)
        )


def opened(browser, path, html):
    write_page(path, html)
    page = browser.new_page(viewport={"width": 400, "height": 800})
    page.goto(path.as_uri())
    assert page.evaluate("document.documentElement.scrollWidth") <= 400
    return page


def test_the_corpus_chart_and_the_marks(browser, tmp_path):
    texts = ["固态电池。\n固态电池的成本", "固態電池", f"{HOSTILE}\ud800猫"]
    html = report_of(texts, "zh", ["a", "b", HOSTILE])
    page = opened(browser, tmp_path / "a.html", html)
    assert page.locator(".bars tr").first.inner_text().split() == ["固态电池", "2", "(66.7%)"]
    assert page.locator(".word").first.locator("small").all_inner_texts() == ["a", "b"]
    first = page.locator(".text").first
    assert first.inner_text() == texts[0]
    assert first.locator("mark").all_inner_texts() == ["固态电池", "固态电池", "成本"]
    assert HOSTILE in page.locator(".text").last.inner_text()
    assert (page.title(), page.locator("img").count()) == ("关键词", 0)


def test_each_group_has_a_chart(browser, tmp_path):
    texts = ["the coffee", "the engine", "an engine", "a stray"]
    html = report_of(texts, "en", groups=["food", HOSTILE, HOSTILE, ""])
    page = opened(browser, tmp_path / "a.html", html)
    assert "1 text has no group" in page.inner_text("header")
    assert page.locator(".groups th").all_inner_texts() == ["engine", "coffee"]
    assert (page.title(), page.locator("img").count()) == ("Keywords", 0)


def test_what_is_left_out_is_said():
    html = report_of(["电池，" * 2000] + ["猫"] * 99, "en")
    assert "Showing 30 of 100." in html
    assert "2,000 more characters" in html
    assert "No keywords were found" in report_of([], "en")
