"""The page, in real Chromium. An error in its console, or a request elsewhere, fails a test."""

import re

from playwright.sync_api import expect

from tests.service import stream
from tests.service.remote import wait_for

HOSTILE = "<img src=x onerror=alert(1)><b>足球</b>联赛"


def test_one_key_each_to_confirm_correct_dismiss_undo_and_name(desk, visit):
    desk.post("items", stream.items("体育", 40))
    page = visit(desk)
    text = page.locator(".question .text")
    expect(text.locator("mark").first).to_be_visible()
    expected = {}
    for key, label in (("Enter", "体育"), ("2", "房产"), ("0", None), ("1", "体育")):
        last = text.inner_text()
        expected[last] = label
        page.keyboard.press(key)
    page.keyboard.press("z")
    expect(text).to_have_text(last)
    page.keyboard.press("n")
    page.keyboard.type("n1 新主题")
    page.keyboard.press("Enter")
    wait_for(lambda: desk.service.labels.judged == expected | {last: "n1 新主题"})
    expect(page.locator(".choice")).to_have_count(4)


def test_fast_keys_judge_each_item_once(desk, visit):
    desk.post("items", stream.items("体育", 30))
    page = visit(desk)
    for _ in range(30):
        expect(page.locator(".question .text")).to_be_visible()
        page.keyboard.press("Enter")
    expect(page.get_by_text("All caught up")).to_be_visible()
    wait_for(lambda: len(desk.service.labels.judged) == 30)
    assert desk.service.database.value("SELECT count(*) FROM judgements") == 30


def test_text_stays_text_and_only_web_addresses_are_linked(desk, visit):
    desk.post("items", [{"id": "a", "text": HOSTILE, "url": "javascript:alert(1)"}])
    desk.post("labels", {"label": "<i>新</i>"})
    page = visit(desk)
    expect(page.locator(".question .text")).to_have_text(HOSTILE)
    expect(page.locator(".question :is(img, b, i, a)")).to_have_count(0)
    desk.post("items", [{"id": "b", "text": "楼盘", "url": "https://a.example/1"}])
    page.get_by_role("link", name="Items").click()
    expect(page.get_by_text(HOSTILE).first).to_be_visible()
    expect(page.locator("main li :is(img, b, i, a)")).to_have_attribute(
        "href", "https://a.example/1"
    )


def test_in_chinese_upload_topics_export_and_log_out(open_desk, visit, tmp_path):
    page = visit(open_desk(stream.examples()), "zh-CN")
    expect(page.get_by_text("推送暂缓")).to_be_visible()
    page.get_by_role("link", name="添加订阅源或上传文件").click()
    (file := tmp_path / "新闻.txt").write_text("足球联赛\n篮球决赛\n楼盘开盘\n", "gbk")
    page.locator("input[type=file]").set_input_files(file)
    expect(page.get_by_role("link", name="读到 3 条")).to_be_visible()
    page.get_by_role("link", name="话题").click()
    expect(page.locator(".topic").first).to_contain_text("今天2近 14 天2准确率尚无抽查")
    with page.expect_download() as download:
        page.get_by_role("link", name="Excel").click()
    assert download.value.path().read_bytes().startswith(b"PK")
    page.get_by_role("button", name="English").click()
    page.get_by_role("button", name="Log out").click()
    expect(page.get_by_label("Token")).to_be_visible()


def test_a_chinese_reader_gets_reasons_in_chinese(desk):
    desk.client.headers["Accept-Language"] = "zh-CN"

    def refusal(path, **request):
        return desk.client.post(f"/api/{path}", **request).json()["detail"]

    files = {
        "a.csv": b"a,b\n1,2\n",
        "b.csv": b"from: a,to: b\n1,2\n",
        "c.csv": b"text,uid,uuid\na,1,2\n",
        "b.txt": b"a\0" * 50,
        "c.txt": bytes(range(128, 256)) * 3,
        "a.doc": b"\xd0\xcf\x11\xe0",
        "a.png": b"\x89PNG\0",
        "a.xlsx": b"PK",
        "a.txt": b"a" * 100_001,
    }
    reasons = [
        *(refusal("upload", files={"file": file}) for file in files.items()),
        *(refusal("labels", json={"label": label}) for label in ("", "none")),
    ]
    assert not [reason for reason in reasons if re.search("[a-z]{2} [a-z]{2}", reason)]


def test_a_mistyped_topic_is_undone_and_deleted(desk, visit):
    desk.post("items", stream.items("体育", 2))
    page = visit(desk)
    page.get_by_role("button", name="New topic").click()
    page.keyboard.type("a/b & c\n")
    with page.expect_response(lambda response: response.request.method == "DELETE"):
        page.get_by_role("button", name="Undo").click()
    page.get_by_role("link", name="Topics").click()
    page.get_by_role("button", name="Edit").nth(2).click()
    page.once("dialog", lambda question: question.accept())
    page.get_by_role("button", name="Delete").click()
    wait_for(lambda: desk.service.labels.topics() == list(stream.TOPICS))


def test_leaving_asks_first_while_a_judgement_is_unsaved(desk, visit):
    desk.post("items", stream.items("体育", 2))
    page = visit(desk)
    expect(page.locator(".question .text")).to_be_visible()
    held = []
    page.route("**/api/judgements", lambda route: held.append(route))
    page.locator(".choice").first.click()
    with page.expect_event("dialog") as asked:
        page.close(run_before_unload=True)
    # Chromium may crash if a context is closed while one of its dialogs is open.
    asked.value.dismiss()
    assert asked.value.type == "beforeunload"
    wait_for(lambda: page.title() and held)  # Playwright runs handlers only during its own calls.
    held[0].continue_()
    wait_for(lambda: page.title() and desk.service.labels.judged)
