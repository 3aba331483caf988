from wenheng import KeywordExtractor
from wenheng.reports import keywords as report
from wenheng.reports.page import write_page

HOSTILE = '<img src=x onerror="document.title=1"></div>'


def corpus_of(texts, ids=None):
    return report.ReportedTexts(
        ids or list(map(str, range(len(texts)))), texts, KeywordExtractor(), 3
    )


def opened(browser, path, html):
    write_page(path, html)
    page = browser.new_page(viewport={"width": 400, "height": 800})
    page.goto(path.as_uri())
    assert page.evaluate("document.documentElement.scrollWidth") <= 400
    return page


def test_the_corpus_chart_and_the_marks(browser, tmp_path):
    texts = ["固态电池。\n固态电池的成本", "固態電池", f"{HOSTILE}\ud800猫"]
    corpus = corpus_of(texts, ["a", "b", HOSTILE])
    html = report.corpus_report(corpus, corpus.extractor.extract(texts, 3), "zh")
    page = opened(browser, tmp_path / "a.html", html)
    assert page.locator(".bars tr").first.inner_text().split() == ["固态电池", "2.00", "(2)"]
    first = page.locator(".text").first
    assert first.inner_text() == texts[0]
    assert first.locator("mark").all_inner_texts() == ["固态电池", "固态电池", "成本"]
    assert HOSTILE in page.locator(".text").last.inner_text()
    assert (page.title(), page.locator("img").count()) == ("关键词报告", 0)


def test_each_group_has_a_chart(browser, tmp_path):
    corpus, groups = (
        corpus_of(["the coffee", "the engine", "an engine"]),
        ["food", HOSTILE, HOSTILE],
    )
    terms = corpus.extractor.by_group(corpus.texts, groups)
    page = opened(browser, tmp_path / "a.html", report.groups_report(corpus, groups, terms, None))
    assert page.locator(".groups th").all_inner_texts() == ["engine", "coffee"]
    assert (page.title(), page.locator("img").count()) == ("Keywords", 0)


def test_what_is_left_out_is_said():
    html = report.corpus_report(corpus_of(["电池，" * 2000] + ["猫"] * 99), [], "en")
    assert "60 of 100 documents" in html
    assert "2,000 more characters" in html
    assert "No keywords were found" in report.corpus_report(corpus_of([]), [], "en")
