"""From dropping a sheet on the app to its topics on screen, beside the command."""

import base64
import shutil
import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from playwright.sync_api import sync_playwright

from benchmarks.corpora import Corpora
from benchmarks.measure import Line
from benchmarks.processes import COMMAND, run_python
from benchmarks.serving import running_app
from wenheng.files import Writer

REVIEWS = 10_000
ROUNDS = 5
MOST_TIMES, MOST_CLICKS = 2, 3
_DROP = """([name, content]) => {
  window.clicks = 0;
  addEventListener("click", () => window.clicks++, true);
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([Uint8Array.from(atob(content), (c) => c.charCodeAt(0))], name));
  document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""


def run(corpora: Corpora) -> Iterator[Line]:
    with (
        TemporaryDirectory() as folder,
        running_app() as address,
        sync_playwright() as driver,
    ):
        sheet = Path(folder, "reviews.xlsx")
        Writer(sheet).write({"review": corpora.column("waimai10k/all")[:REVIEWS]})
        reports = [f"--report={folder}/report.{kind}" for kind in ("html", "xlsx")]
        executable = shutil.which("chromium") or shutil.which("google-chrome")
        browser = driver.chromium.launch(executable_path=executable)
        rounds = [
            (
                *_drop_to_topics(browser, address, sheet),
                run_python(COMMAND, "topics", sheet).seconds,
                run_python(COMMAND, "topics", sheet, *reports).seconds,
            )
            for _ in range(1 + ROUNDS)
        ]
    # The first round is the warm-up.
    ours, _, bare, with_reports = map(min, zip(*rounds[1:], strict=True))
    clicks = max(each[1] for each in rounds)
    measure = f"a dropped sheet of {REVIEWS:,} reviews to its topics on screen"
    for peer, seconds in (("wenheng topics", bare), ("with both reports", with_reports)):
        result = f"{ours / seconds:.2f} times as long (at most {MOST_TIMES})"
        yield Line(measure, f"{ours:.3g} s", f"{peer}: {seconds:.3g} s", result)
    yield Line("clicks", str(clicks), result=f"at most {MOST_CLICKS}")


def _drop_to_topics(browser: Any, address: str, sheet: Path) -> tuple[float, int]:
    """The seconds, and the clicks that the page saw."""
    page = browser.new_page(locale="en-US")
    page.set_default_timeout(600_000)
    page.goto(address)
    page.wait_for_selector(".drop")
    content = base64.b64encode(sheet.read_bytes()).decode()

    def wait_for(frame: Any, selector: str) -> None:
        # A locator looks only twice a second, which would be counted against the app.
        frame.wait_for_function("(selector) => document.querySelector(selector)", arg=selector)

    started = time.perf_counter()
    page.evaluate(_DROP, [sheet.name, content])
    wait_for(page, ".drop.filled")
    page.get_by_role("button", name="Find topics").click()
    page.get_by_role("button", name="Start").click()
    wait_for(page, "iframe")
    page.frame_locator("iframe").locator(".bars th").first.wait_for()
    outcome = time.perf_counter() - started, page.evaluate("window.clicks")
    page.close()
    return outcome
