"""Nothing is judged by accident, in real Chromium."""

import re

import pytest
from playwright.sync_api import expect

from tests.service import stream
from tests.service.remote import wait_for
from wenheng.service.learning import feedback


def shown(page):
    return page.locator(".question .text").inner_text()


def press(page, key):
    """Press a key, and wait until the service has answered the change that it makes."""
    with page.expect_response(re.compile("/api/judgements")):
        page.keyboard.press(key)


@pytest.fixture
def page(desk, visit):
    desk.post("items", stream.distinct("体育", 40))
    page = visit(desk)
    shown(page)
    return page


def test_enter_on_a_tab_opens_it(desk, page):
    page.get_by_role("link", name="Items").focus()
    page.keyboard.press("Enter")
    expect(page.get_by_text("40 items")).to_be_visible()
    assert desk.service.labels.judged == {}


def test_space_scrolls_a_long_item(desk, visit):
    desk.post("items", [{"id": "long", "text": "足球联赛。\n" * 50}])
    page = visit(desk)
    shown(page)
    page.keyboard.press("Space")
    assert page.locator(".question .text").evaluate("text => text.scrollTop") > 0
    press(page, "0")
    assert list(desk.service.labels.judged.values()) == [None]


def test_a_double_click_judges_one_item(desk, page):
    first = shown(page)
    page.locator(".choice").nth(1).dblclick(delay=50)
    second = shown(page)
    press(page, "0")
    wait_for(lambda: desk.service.labels.judged == {first: "房产", second: None})


def test_an_undo_that_fails_does_not_look_done(desk, page):
    first = shown(page)
    press(page, "2")
    second = shown(page)
    page.context.set_offline(True)
    page.keyboard.press("z")
    expect(page.get_by_role("status")).to_contain_text("cannot be reached")
    assert (shown(page), desk.service.labels.judged) == (second, {first: "房产"})
    page.context.set_offline(False)
    press(page, "z")
    expect(page.locator(".question .text")).to_have_text(first)
    assert desk.service.labels.judged == {}


def test_an_undo_says_that_the_push_is_out(desk, visit, remote):
    subscription = desk.subscribe(remote().url, labels=["房产"], name="Homes")
    desk.post("items", stream.items("体育", 1))
    page = visit(desk)
    shown(page)
    press(page, "2")
    assert desk.settled(subscription) == {"sent": 1}
    press(page, "z")
    expect(page.get_by_role("status")).to_contain_text("already been pushed to Homes")


def test_a_topic_keeps_its_key_when_another_is_deleted(desk, visit):
    desk.post("items", stream.items("体育", 5))
    for label in ("甲", "乙"):
        desk.post("labels", {"label": label})
    page = visit(desk)
    first = shown(page)
    held = []
    page.route("**/api/status", lambda route: held.append(route))
    desk.client.delete("/api/labels", params={"label": "甲"}).raise_for_status()
    press(page, "3")
    expect(page.get_by_role("status")).to_contain_text("renamed or deleted")
    page.unroute("**/api/status")
    expect(page.locator(".choice kbd")).to_have_text(["1", "2", "4", "0"])
    second = shown(page)
    page.keyboard.press("3")
    press(page, "4")
    assert (desk.service.labels.judged, shown(page)) == ({second: "乙"}, first)


def test_two_reviewers_get_different_items_and_a_conflict_is_told(desk, page, visit):
    other, seen = visit(desk), []
    for reviewer in [page, other] * 10:
        seen.append(shown(reviewer))
        press(reviewer, "Enter")
    assert len(set(seen)) == len(desk.service.labels.judged) == 20
    desk.post("judgements", {"text": (text := shown(page)), "label": "房产"})
    press(page, "0")
    expect(page.get_by_role("status")).to_contain_text("has judged this item as “房产”")
    assert desk.service.labels.judged[text] == "房产"


def test_undone_items_come_back_after_retraining(desk, page):
    judged = []
    for _ in range(5):
        judged.append(shown(page))
        press(page, "1")
    for _ in judged:
        page.keyboard.press("z")
    expect(page.locator(".question .text")).to_have_text(judged[0])
    with page.expect_response(re.compile("/api/review")):
        desk.post("retrain?force=true")
    for text in judged:
        assert shown(page) == text
        press(page, "1")


def test_all_caught_up_only_when_true(desk, page, visit):
    held = []
    page.route("**/api/review?*", lambda route: held.append(route))
    for _ in range(12):
        page.keyboard.press("Enter")
    expect(page.locator(".question")).to_have_text("Loading…")
    assert wait_for(lambda: page.title() and held)
    page.unroute("**/api/review?*")
    expect(page.locator(".question .text")).to_be_visible()
    wait_for(lambda: page.title() and len(desk.service.labels.judged) == 12)
    desk.get("review?count=200&reviewer=another")
    expect(visit(desk).locator(".question")).to_contain_text("28 items are not reviewed")


def test_a_label_is_corrected_by_a_click_alone_and_can_be_undone(desk, visit, remote, monkeypatch):
    monkeypatch.setattr(feedback, "GRACE_SECONDS", 3600.0)
    subscription = desk.subscribe(remote().url, labels=["房产"])
    desk.post("items", stream.items("体育", 1))
    page = visit(desk)
    page.goto("/#items?judged=false")
    page.get_by_role("button", name="Change topic").click()
    for key in ("ArrowDown", "ArrowRight", "2"):
        page.keyboard.press(key)
    assert desk.service.labels.judged == {}
    page.get_by_role("button", name="房产").click()
    expect(page.locator(".item .tag")).to_have_text("房产")
    assert desk.counts(subscription) == {"new": 1}
    page.get_by_role("button", name="Undo").click()
    expect(page.locator(".item .tag")).to_have_text("体育")
    assert (desk.service.labels.judged, desk.counts(subscription)) == ({}, {"cancelled": 1})


def test_a_judgement_that_fails_is_named_and_asked_again(desk, page):
    first = shown(page)
    page.context.set_offline(True)
    page.keyboard.press("1")
    expect(page.get_by_role("status")).to_contain_text(re.compile(f"{first[:4]}.* was not saved"))
    page.context.set_offline(False)
    press(page, "0")
    assert shown(page) == first


def test_a_skipped_item_is_not_judged_and_does_not_come_back(desk, page):
    skipped = set()
    for _ in range(40):
        skipped.add(shown(page))
        page.keyboard.press("s")
    expect(page.locator(".question")).to_contain_text("40 items are not reviewed")
    assert (len(skipped), desk.service.labels.judged) == (40, {})


def test_a_renamed_topic_keeps_its_key_and_enter_does_not_dismiss_its_item(desk, page):
    first = shown(page)
    expect(page.locator(".suggested")).to_contain_text("体育")
    desk.call("PATCH", "labels", {"label": "体育", "to": "运动"})
    expect(page.locator(".choice").first).to_contain_text("1运动")
    page.keyboard.press("Enter")
    press(page, "1")
    assert desk.service.labels.judged == {first: "运动"}


def test_enter_goes_to_the_focused_control_though_the_page_was_drawn_again(desk, page):
    press(page, "1")
    page.get_by_role("link", name="1 reviewed").focus()
    desk.post("judgements", {"text": "楼盘开售", "label": "房产"})
    expect(page.get_by_role("link", name="2 reviewed")).to_be_focused()
    page.get_by_role("button", name="Undo").focus()
    desk.post("labels", {"label": "天气"})
    expect(page.locator(".choice")).to_have_count(4)
    press(page, "Enter")
    assert desk.service.labels.judged == {"楼盘开售": "房产"}
