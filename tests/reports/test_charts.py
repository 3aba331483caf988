import base64

import pytest

from tests.topics.samples import TEXTS
from wenheng import find_topics
from wenheng.core.messages import speaking
from wenheng.reports.page import render, write_page
from wenheng.reports.report import NamedTexts
from wenheng.reports.topics import TopicsReport

# How many pixels of the bars' colour each line of the picture has.
BAR_LENGTHS = """async (source) => {
  const image = Object.assign(new Image(), {src: source});
  await image.decode();
  const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
  context.drawImage(image, 0, 0);
  return Array.from({length: image.height}, (_, y) => {
    const line = new Uint32Array(context.getImageData(0, y, image.width, 1).data.buffer);
    return line.filter((pixel) => pixel == 0xffb36f2f).length;
  });
}"""


@pytest.mark.parametrize("width", [360, 1200])
def test_a_saved_picture_shows_the_bars_on_any_screen(browser, width, tmp_path):
    found = find_topics(TEXTS, 3).rename({0: "</svg>&\x08电池", 1: "]]>续航"})
    with speaking("zh"):
        write_page(tmp_path / "a.html", render(TopicsReport(found, NamedTexts(TEXTS, TEXTS, {}))))
    page = browser.new_page(viewport={"width": width, "height": 700})
    page.goto((tmp_path / "a.html").as_uri())
    with page.expect_download() as download:
        page.get_by_text("保存为图片").click()
    picture = base64.b64encode(download.value.path().read_bytes()).decode()
    lengths = [n for n in page.evaluate(BAR_LENGTHS, f"data:image/png;base64,{picture}") if n]
    assert lengths[10] > 800 and lengths[10] / lengths[-10] == pytest.approx(20 / 12, rel=0.02)
