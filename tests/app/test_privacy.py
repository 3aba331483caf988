"""Nobody else reaches the app, and nothing of the user's is left when it ends."""

import os
import signal
import sys
import time

import httpx
import psutil
import pytest

REVIEWS = ("text\n" + "".join(f"第{n}间房隔音不好，早餐{n}种\n" for n in range(200_000))).encode()


def eventually(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def holds(folder, name):
    """Running jobs remove folders of their own, which makes `Path.rglob` raise."""
    return any(name in folders + files for _, folders, files in os.walk(folder))


def test_it_listens_on_loopback(app):
    assert app.url.startswith("http://127.0.0.1:")


@pytest.mark.parametrize("headers", [{}, {"X-CSRF-Token": "guess"}, {"Host": "other.example"}])
def test_without_the_key_there_is_no_page_and_no_call(app, headers):
    with httpx.Client(base_url=app.url, headers=headers, trust_env=False) as stranger:
        answers = [
            stranger.get("/"),
            stranger.get("/?key=guess"),
            stranger.get("/api/tasks"),
            stranger.post("/api/piles"),
            stranger.post("/api/quit"),
        ]
        assert {answer.status_code for answer in answers} == {403}
        assert stranger.get(f"/results/{'0' * 32}/report.html").status_code == 404
    assert all(app.key not in answer.text for answer in answers)


def test_another_site_is_refused_even_with_the_key(app):
    assert app.client.post("/api/piles", headers={"Sec-Fetch-Site": "same-site"}).status_code == 403


def test_the_page_sets_no_cookie_and_its_scripts_have_their_type(app):
    page = app.client.get(f"/?key={app.key}")
    assert page.status_code == 200
    assert "set-cookie" not in page.headers
    assert app.client.get("/static/app.js").headers["content-type"].startswith("text/javascript")


@pytest.mark.parametrize("name", ["../out.txt", "/out.txt", "a/../../out.txt", "", ".", "a\0b"])
def test_a_file_stays_in_its_pile(app, name):
    answer = app.client.put(f"/api/piles/{app.post('piles')}", params={"name": name}, content="x")
    assert answer.status_code == 422
    assert not holds(app.temporary, "out.txt")


@pytest.mark.parametrize("ending", ["quit", "interrupt", "kill"])
def test_however_it_ends_the_files_and_the_work_go_with_it(start_app, ending):
    if ending == "interrupt" and sys.platform == "win32":
        pytest.skip("Windows sends Ctrl-C only to a whole console")
    app = start_app("--no-browser")
    app.post("jobs", {"task": "topics", "inputs": {"": app.drop({"评价.csv": REVIEWS})}})
    children = psutil.Process(app.process.pid).children(recursive=True)
    assert holds(app.temporary, "评价.csv")
    if ending == "quit":
        app.post("quit")
    elif ending == "kill":
        app.process.kill()
    else:
        app.process.send_signal(signal.SIGINT)
    app.process.wait(60)
    eventually(lambda: not any(app.temporary.iterdir()))
    eventually(lambda: all(not c.is_running() or c.status() == "zombie" for c in children))


@pytest.mark.skipif(sys.platform == "win32", reason="other users cannot read a command line there")
def test_the_key_is_in_no_command_line_and_the_folder_is_private(start_app, tmp_path):
    opened = tmp_path / "opened"
    browser = tmp_path / "browser"
    browser.write_text(f'#!/bin/sh\necho "$1" > {opened}.part; mv {opened}.part {opened}\n')
    browser.chmod(0o700)
    app = start_app(BROWSER=str(browser))
    eventually(opened.exists)
    (door,) = app.temporary.glob("*/open.html")
    assert opened.read_text().strip() == door.as_uri()
    assert app.address in door.read_text()
    assert door.parent.stat().st_mode & 0o077 == 0


def test_a_job_can_be_cancelled(app):
    job = app.post("jobs", {"task": "topics", "inputs": {"": app.drop({"评价.csv": REVIEWS})}})
    app.client.delete(f"/api/jobs/{job}")
    assert app.client.get(f"/api/jobs/{job}").json()["state"] == "cancelled"
    assert app.client.get(f"/results/{job}/report.html").status_code == 404
