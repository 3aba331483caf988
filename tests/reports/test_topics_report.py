import pytest
from selectolax.lexbor import LexborHTMLParser

from tests.topics.samples import DAYS, SHOPS, TEXTS
from wenheng import find_topics
from wenheng.core.messages import speaking
from wenheng.reports.page import render, write_page
from wenheng.reports.report import NamedTexts
from wenheng.reports.topics import TopicsReport

MARKUP = '"><img src=x>{0}</script>'
IDS = [f"评价.csv:{row}" for row in range(len(TEXTS))]


@pytest.fixture(scope="module")
def found():
    return find_topics(TEXTS, 3, dates=DAYS, groups=SHOPS)


def topics_report(found, names, language):
    with speaking(language):
        return render(TopicsReport(found, NamedTexts(names, names, {})))


def shown(html, selector):
    return [node.text(strip=True) for node in LexborHTMLParser(html).css(selector)]


def test_the_brief_has_sizes_trends_groups_and_texts(found):
    html = topics_report(found, IDS, "zh")
    assert shown(html, ".bars .number") == ["20 (41.7%)", "16 (33.3%)", "12 (25.0%)"]
    assert f"上升最多的是“{found.topics[2].name}”" in shown(html, "header p")[0]
    assert shown(html, "#topic-0 .over-time div") == ["7", "7", "6", ""]
    assert shown(html, ".shares .number") == ["83.3%", "–", "16.7%", "50.0%", "–", "50.0%"]
    assert shown(html, "#topic-1 .text") == [text for _, text in found.typical(1, 20)]
    assert shown(html, "#topic-1 mark")[0] == "停车场"
    assert "评价.csv:" in html


def test_with_no_topics_it_says_so():
    assert "No text got a topic" in topics_report(find_topics(["", "!"]), ["a", "b"], "en")


def test_in_a_browser_markup_stays_text_and_a_phone_needs_no_scrolling(browser, tmp_path):
    texts = [text + MARKUP for text in TEXTS]
    found = find_topics(texts, 3, dates=DAYS, groups=[f"{MARKUP}{n % 20}" for n in range(48)])
    write_page(tmp_path / "a.html", topics_report(found.rename({0: MARKUP}), texts, "en"))
    page = browser.new_page(viewport={"width": 360, "height": 700})
    page.goto((tmp_path / "a.html").as_uri())
    assert page.locator("img").count() == 0 and MARKUP in page.inner_text("header")
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert page.locator(".picture button").count() == page.locator(".picture").count() > 4
