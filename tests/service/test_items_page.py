"""The Items tab and the upload card, in real Chromium."""

from playwright.sync_api import expect

from tests.service import stream


def test_search_filter_page_export_and_delete(desk, visit):
    desk.post("items", [{"id": "a/b?", "text": "女排决赛夺冠"}, *stream.items("体育", 40)])
    desk.post("items", stream.items("房产", 5))
    page = visit(desk)
    page.goto("/#items?label=体育")
    rows = page.locator(".item summary")
    expect(page.get_by_text("41 items")).to_be_visible()
    desk.post("items", stream.items("体育", 2, seed=1))
    expect(page.get_by_text("Show 2 new items")).to_be_visible()
    page.get_by_role("button", name="Next").click()
    expect(rows).to_have_count(11)
    page.get_by_role("searchbox").fill("女排")
    page.keyboard.press("Enter")
    expect(rows).to_have_text(["女排决赛夺冠"])
    page.reload()
    expect(rows).to_have_text(["女排决赛夺冠"])
    with page.expect_download() as download:
        page.get_by_role("link", name="CSV").click()
    assert len(download.value.path().read_text("utf-8").splitlines()) == 2
    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Delete").click()
    expect(page.get_by_text("No item matches.")).to_be_visible()
    page.get_by_role("searchbox").fill("")
    page.locator("[name=label]").select_option("房产")
    expect(rows).to_have_count(5)


def test_an_upload_says_what_it_read_pushes_once_and_is_deleted(desk, visit, remote):
    subscription = desk.subscribe(remote().url)
    page = visit(desk)
    page.get_by_role("link", name="Sources").click()

    def upload(name, text):
        file = {"name": name, "mimeType": "text/csv", "buffer": text.encode()}
        page.locator("input[type=file]").set_input_files(file)

    page.get_by_label("push it too").check()
    upload("news.csv", "正文,原文链接,作者\n足球联赛,https://a.example/1,甲\n")
    expect(page.get_by_text("Text: 正文 · Link: 原文链接 · Not read: 作者")).to_be_visible()
    upload("vague.csv", "a,b\n1,2\n")
    expect(page.locator("main").get_by_role("alert")).to_contain_text("name the text columns")
    page.get_by_label("Text columns").fill("正文")
    upload("vague.csv", "a,b\n1,2\n")
    expect(page.locator("main").get_by_role("alert")).to_contain_text("正文")
    expect(page.get_by_label("Text columns")).to_have_value("正文")
    upload("archive.csv", "正文\n篮球决赛\n门将进球\n")
    page.get_by_role("link", name="2 stored of 2 read").click()
    expect(page.locator(".item summary")).to_have_text(["门将进球", "篮球决赛"])
    assert desk.settled(subscription) == {"sent": 1}
    page.go_back()
    page.once("dialog", lambda dialog: dialog.accept())
    page.locator("li", has_text="archive.csv").get_by_role("button", name="Delete").click()
    expect(page.get_by_text("archive.csv")).to_have_count(0)
    assert desk.get("status")["items"] == 1


def test_the_login_and_the_api_s_manual_are_in_chinese(desk):
    chinese = {"Accept-Language": "zh-CN"}
    assert "访问令牌" in desk.stranger.get("/login", headers=chinese).text
    manual = desk.client.get("/docs", headers=chinese).text
    assert "符合全部条件的条目" in manual
