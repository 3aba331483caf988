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

os.environ["WENHENG_LANGUAGE"] = "en"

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


@pytest.fixture
def texts_with_a_new_word():
    """Model-written sentences around a product that no lexicon has."""
    befores = [
        "打开",
        "下载",
        "推荐",
        "升级",
        "使用",
        "卸载",
        "购买",
        "试用",
        "注册",
        "登录",
        "比较",
        "介绍",
    ]
    afters = [
        "很方便",
        "以后",
        "的会员",
        "需要密码",
        "可以备份",
        "太慢",
        "的照片",
        "没有广告",
        "之前",
        "和相册",
        "免费",
        "出错",
    ]
    return [f"{a}星澜云盘{b}" for n, a in enumerate(befores) for b in afters[n % 3 :: 3]]
