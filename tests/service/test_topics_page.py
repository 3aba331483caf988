"""The Topics tab and the start, in Chromium."""

import re

import pytest
from playwright.sync_api import expect

from tests.service import stream

PHONE = {"width": 340, "height": 700}


def test_from_an_empty_folder_to_watched_topics(open_desk, visit, tmp_path):
    desk = open_desk()
    page = visit(desk)
    page.goto("/#topics")
    expect(page.get_by_text("Topics show here once")).to_be_visible()
    file = tmp_path / "past.txt"
    file.write_text("\n".join(item["text"] for item in stream.mixed(400)), "utf-8")
    page.locator("input[type=file]").set_input_files(file)
    sport = re.compile("|".join(stream.WORDS["体育"].split()))
    name = page.locator(".suggestion", has_text=sport).first.get_by_label("Name", exact=True)
    name.fill("Off topic")
    expect(page.get_by_text("stored of 400 read")).to_be_visible()
    other = page.locator(".suggestion", has_not_text=sport).first
    other.get_by_label("Name", exact=True).fill("Off topic")
    expect(page.get_by_role("button", name="Watch this topic")).to_be_visible()
    other.get_by_role("checkbox").uncheck()
    page.get_by_role("button", name="Watch this topic").click()
    expect(page.locator("#toast")).to_contain_text("Choose another name")
    name.fill("Sport")
    name.press("Enter")
    page.get_by_role("button", name="Watch this topic").click()
    expect(page.locator(".topic h2")).to_have_text(["Sport", "Off topic"])
    page.get_by_role("button", name="chosen by the program").click()
    expect(page.locator("dialog li").first).to_have_text(sport)
    page.keyboard.press("Escape")
    page.once("dialog", lambda question: question.accept())
    page.get_by_role("button", name="Start pushing now").click()
    expect(page.locator(".banner")).to_have_count(0)
    assert desk.service.trainer.model.ready and not desk.service.labels.judged


def test_rename_merge_and_delete(open_desk, visit):
    desk = open_desk(stream.examples(["体育", "房产", "天气"]), closed_set=True)
    page = visit(desk)
    page.goto("/#topics")
    page.on("dialog", lambda question: question.accept())
    names = page.locator(".topic h2")

    def edit():
        page.get_by_role("button", name="Edit").first.click()
        return page.locator("dialog")

    edit().get_by_label("Name").fill("房产")
    page.keyboard.press("Enter")
    expect(page.locator("dialog [role=alert]")).to_contain_text("already a topic")
    page.get_by_label("Name").fill("<b>运动</b>")
    page.keyboard.press("Enter")
    expect(names).to_have_text(["<b>运动</b>", "房产", "天气", "Off topic"])
    edit().get_by_label("Merge into").select_option("天气")
    page.get_by_role("button", name="Merge").click()
    expect(names).to_have_text(["房产", "天气", "Off topic"])
    edit().get_by_role("button", name="Delete").click()
    expect(names).to_have_text(["天气", "Off topic"])


@pytest.mark.parametrize("locale", ["en-US", "zh-CN"])
def test_on_a_phone_nothing_is_cut_off_and_counts_lead_to_their_items(desk, visit, locale):
    desk.post("items", stream.items("体育", 60) + stream.items("房产", 70))
    for count in (3, 9):
        for entry in desk.get(f"review?count={count}"):
            desk.post("judgements", {"id": entry["id"], "label": entry["id"][:2]})
        desk.post("retrain")
    desk.call("PATCH", "labels", {"label": "体育", "to": "W&#" * 16})
    page = visit(desk, locale, viewport=PHONE)
    for tab, part in {"review": ".choice", "items": ".item", "topics": ".estimate"}.items():
        page.goto(f"/#{tab}")
        expect(page.locator(part).first).to_be_visible()
        edges = page.locator("main *, #tabs a").evaluate_all(
            "all => all.map(e => e.getBoundingClientRect().right)"
        )
        assert max(edges) <= PHONE["width"], tab
    expect(page.locator(".estimate")).to_have_count(4)
    links = page.locator(".topic a.count").all()
    assert len(links) == 9
    for link in links:
        query = link.get_attribute("href").partition("?")[2]
        shown = int(re.search(r"\d+", link.inner_text())[0])
        assert len(desk.get(f"items?count=1000&{query}")) == shown
