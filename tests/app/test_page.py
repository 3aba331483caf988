"""The app in a real browser, from an empty start to the downloaded workbook."""

import base64

import pytest

from tests.app.test_tasks import cells, workbook

THEMES = ("房间隔音太差，半夜被隔壁吵醒", "早餐种类丰富，面条味道很好", "停车场车位太少，收费也贵")
REVIEWS = [f"{THEMES[n % 3]}，第{n}次入住" for n in range(90)]
DROP = """async ([name, content]) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([Uint8Array.from(atob(content), (c) => c.charCodeAt(0))], name));
  document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""


@pytest.fixture
def page(app, browser):
    context = browser.new_context(locale="zh-CN")
    page, faults = context.new_page(), []
    page.set_default_timeout(240_000)  # The first job may compile.
    page.on("pageerror", faults.append)
    page.on("request", lambda r: r.url.startswith((app.url, "data:")) or faults.append(r.url))
    page.goto(app.address)
    page.get_by_text("第一步").wait_for()
    yield page
    context.close()
    assert faults == []


def drop(page, name, content):
    page.evaluate(DROP, [name, base64.b64encode(content).decode()])
    page.locator(".drop.filled").first.wait_for()


def click(page, name):
    page.get_by_role("button", name=name).first.click()


def report_says(page, text):
    page.frame_locator("iframe").get_by_text(text).locator("visible=true").first.wait_for()


def downloaded(page):
    with page.expect_download() as download:
        page.get_by_text("下载 Excel 表格").click()
    return download.value.suggested_filename, cells(download.value.path().read_bytes())


def test_a_messy_sheet_gives_topics_in_two_clicks_which_can_be_renamed_and_applied(page):
    rows = [["住客调查"], [], ["序号", "评价"], *enumerate(REVIEWS, 1)]
    drop(page, "调查.xlsx", workbook({"说明": [["仅供内部使用"]], "数据": rows}))
    click(page, "归纳话题")
    click(page, "开始")
    report_says(page, "隔音")

    page.get_by_text("给话题改名").click()
    page.locator(".renaming label", has_text="隔音").first.locator("input").fill("<b>噪声</b>")
    click(page, "使用这些名字")
    report_says(page, "<b>噪声</b>")

    page.get_by_text("给话题改名").click()
    other = workbook({"一月": [["留言"], ["车位太少"]], "二月": [["意见"], ["隔壁太吵，隔音差"]]})
    page.locator(".renaming input[type=file]").first.set_input_files(
        {"name": "新.xlsx", "mimeType": "application/octet-stream", "buffer": other}
    )
    page.get_by_text("只读取工作表“一月”").wait_for()
    page.get_by_label("读哪个工作表").select_option("二月")
    click(page, "按这些话题归类")
    report_says(page, "新.xlsx（工作表“二月”）")
    name, found = downloaded(page)
    assert name == "新-归纳话题.xlsx"
    assert {"隔壁太吵，隔音差", "<b>噪声</b>"} <= found


def test_the_user_can_choose_other_columns(page):
    drop(page, "a.csv", "备注,评价\n固态电池量产,早餐好\n固态电池涨价,早餐差\n".encode())
    click(page, "统计词频")
    page.get_by_label("备注", exact=True).check()
    page.locator("th.used", has_text="备注").wait_for()
    page.get_by_label("评价", exact=True).uncheck()
    page.locator("th:not(.used)", has_text="评价").wait_for()
    click(page, "开始")
    report_says(page, "电池")
    assert "早餐" not in downloaded(page)[1]


def test_a_folder_of_essays_is_checked_and_hidden_names_outlast_a_reload(page, tmp_path):
    shared = "清晨的薄雾还没有散去，石板路两旁的店铺已经陆续卸下门板，蒸笼里的热气飘出半条街。"
    (folder := tmp_path / "一班").mkdir()
    for name in ("甲", "乙"):
        (folder / f"{name}.txt").write_text(name + shared, encoding="gbk")
    (folder / "丙.doc").write_bytes(b"old")
    page.locator("input[webkitdirectory]").set_input_files(folder)
    page.get_by_text("一班（3 个文件）").wait_for()
    click(page, "作文查重")
    click(page, "开始")
    report_says(page, "丙.doc")

    report = page.frame_locator("iframe")
    report.get_by_role("link", name="甲.txt").first.click()
    page.evaluate("addEventListener('message', (event) => (window.place = event.data))")
    report.get_by_label("隐藏同学姓名").check()
    page.wait_for_function("() => window.place?.startsWith('#student')")
    page.reload()
    assert report.get_by_label("隐藏同学姓名").is_checked()
    assert "乙.txt" not in report.locator("body").inner_text()


def test_pasted_answers_are_marked_and_outlast_a_change_of_language(page):
    def paste(text):
        page.locator(".drop:not(.filled)").first.get_by_text("粘贴文字").click()
        page.get_by_role("textbox").fill(text)
        click(page, "就用这段文字")

    paste("姓名\t答案\n甲同学\t植物利用光能制造有机物\n乙同学\t不知道\n")
    page.locator(".drop.filled").wait_for()
    click(page, "对照答案批改")
    paste("绿色植物利用光能制造有机物，并释放氧气")
    page.get_by_role("cell", name="释放氧气").wait_for()
    click(page, "English")
    page.get_by_role("button", name="Start").click()
    report_says(page, "甲同学")


def test_long_work_can_be_cancelled(page, tmp_path):
    (tmp_path / "大.csv").write_text("\n".join(["评价", *REVIEWS * 3000]), "utf-8")
    page.locator("input[type=file]").first.set_input_files(tmp_path / "大.csv")
    page.locator(".drop.filled").wait_for()
    click(page, "归纳话题")
    click(page, "开始")
    page.locator(".working").get_by_text("取消").click()
    page.get_by_role("button", name="开始").wait_for()
