"""The Pushes and Sources tabs, in real Chromium."""

from playwright.sync_api import expect

from tests.service import stream
from tests.service.remote import Reply
from tests.service.test_feeds import rss, story

PHONE = {"width": 360, "height": 740}
# The elements whose content is wider than they are, or that stick out of the window.
CUT_OFF = """() => [...document.querySelectorAll("main *")].filter((node) =>
  node.getBoundingClientRect().right > innerWidth
  || (node.matches(".clip") && node.scrollWidth > node.clientWidth)
).map((node) => node.outerHTML)"""


def test_pushes_page_and_fit_a_phone(desk, visit, remote):
    desk.subscribe(remote().url)
    items = stream.distinct("体育", 25)
    desk.post("items", [*items, items[0] | {"id": "again"}])
    desk.settled(1)
    page = visit(desk, viewport=PHONE)
    page.get_by_role("link", name="Pushes").click()
    page.get_by_role("button", name="Sent 25").click()
    expect(page.locator("main li")).to_have_count(20)
    page.get_by_role("button", name="Next").click()
    expect(page.locator("main li")).to_have_count(5)
    page.get_by_role("button", name="Duplicates not sent 1").click()
    expect(page.get_by_text(f"Repeats: {items[0]['text']}")).to_be_visible()
    assert page.evaluate(CUT_OFF) == []


def test_a_pasted_address_chooses_its_bot(desk, visit):
    page = visit(desk)
    page.get_by_role("link", name="Pushes").click()
    page.get_by_role("button", name="New subscription").click()
    page.get_by_label("Address").fill("https://a.example/open-apis/bot/v2/hook/k")
    expect(page.get_by_label("Destination")).to_have_value("feishu")


def test_a_stopped_feed_shows_on_every_tab_until_it_is_mended(desk, visit, remote):
    desk.post("feeds", {"url": remote(Reply(status=404)).url, "name": "体坛"})
    page = visit(desk, "zh-CN", viewport=PHONE)
    for tab in page.locator("#tabs a").all():
        tab.click()
        expect(page.locator("#banners")).to_contain_text("“体坛”读取失败")
    page.goto("/#sources")
    row = page.locator("main li").first
    expect(row).to_contain_text("对方返回了 HTTP 404。")
    expect(row).not_to_contain_text("刚刚")
    row.get_by_role("button", name="修改").click()
    row.get_by_label("名称").fill("足坛")
    row.get_by_label("间隔").select_option("60")
    row.get_by_label("地址").fill(remote(Reply(rss(story(2), story(1)))).url)
    with page.expect_response("**/api/feeds"):  # A refresh leaves what was typed.
        assert page.evaluate(CUT_OFF) == []
    row.get_by_role("button", name="保存").click()
    for shown in ("足坛", "每 1 小时", "足球联赛第2轮"):
        expect(row).to_contain_text(shown)
    expect(page.locator("#banners")).not_to_contain_text("读取失败")
    expect(row.get_by_role("link", name="2 条")).to_have_attribute("href", "#items?source=feed%3A1")


def test_subscribe_test_retry_and_release(desk, visit, remote):
    bot, page = remote(Reply({"code": 0})), visit(desk)
    page.get_by_role("link", name="Pushes").click()
    expect(page.locator(".card.empty")).to_be_visible()  # The form needs the topics to have loaded.
    page.get_by_role("button", name="New subscription").click()
    page.get_by_label("Name").first.fill("Sport desk")
    page.get_by_label("体育").check()
    page.get_by_label("Threshold").select_option("all")
    page.get_by_label("Destination").select_option("feishu")
    page.get_by_label("Address").fill(f"{bot.url}/hook/HUSH")
    page.get_by_role("button", name="Save").click()
    page.get_by_role("button", name="Send a test").click()
    expect(page.get_by_role("status")).to_have_text("The test message was delivered.")

    bot.reply = Reply({"code": 19024})
    desk.post("items", [{"id": id_, "text": "足球联赛决赛主队夺冠"} for id_ in "ab"])
    desk.settled(1)
    page.reload()  # Sooner than the page's own next look.
    expect(page.get_by_text("keyword is missing")).to_be_visible()
    bot.reply = Reply({"code": 0})
    page.get_by_role("button", name="Retry all").click()
    page.get_by_role("button", name="Duplicates not sent 1").click()
    with page.expect_response(lambda response: response.request.method == "POST"):
        page.get_by_role("button", name="Send anyway").click()
    assert desk.settled(1) == {"sent": 2}

    page.get_by_role("button", name="Edit").click()
    page.get_by_label("Threshold").select_option("0.9")
    assert "HUSH" not in page.content()
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("Aim for 90% precision · unverified")).to_be_visible()
    assert desk.service.dispatch.subscriptions.get(1).terms.url.endswith("HUSH")
