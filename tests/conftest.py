import os
import shutil
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from benchmarks.corpora import Corpora

# No deadline: the first example may wait for a kernel to compile.
settings.register_profile(
    "wenheng",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("wenheng")

ROOT = Path(__file__).parents[1]


@pytest.fixture(scope="session")
def corpora():
    folder = Path(os.environ.get("WENHENG_DATA") or ROOT.parent / "shared" / "data")
    if not folder.is_dir():
        pytest.skip("the public corpora are absent; set WENHENG_DATA to their folder")
    return Corpora(folder)


@pytest.fixture(scope="module")
def browser():
    executable = shutil.which("chromium") or shutil.which("google-chrome")
    if not executable:
        pytest.skip("neither chromium nor google-chrome is on PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=executable, args=["--disable-quic"])
        yield chromium
        chromium.close()
