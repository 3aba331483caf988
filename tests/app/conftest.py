import os
import re
import subprocess
import sys
from pathlib import Path

import httpx
import pytest


class RunningApp:
    """`wenheng app` in a process of its own, with a temporary folder of its own."""

    def __init__(self, folder, *options, **variables):
        self.temporary = Path(folder)
        self.process = subprocess.Popen(
            [sys.executable, "-m", "wenheng", "app", *options],
            env=os.environ | {"TMPDIR": str(folder), **variables},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            text=True,
        )
        found = next(
            filter(None, map(re.compile(r"(http://\S+)/\?key=(\S+)").search, self.process.stderr))
        )
        self.address, self.url, self.key = found[0], found[1], found[2]
        self.client = httpx.Client(
            base_url=self.url, headers={"X-CSRF-Token": self.key}, trust_env=False, timeout=60
        )

    def post(self, path, body=None):
        answer = self.client.post(f"/api/{path}", json=body)
        assert answer.is_success, answer.text
        return answer.json() if answer.content else None

    def drop(self, files):
        pile = self.post("piles")
        for name, content in files.items():
            answer = self.client.put(f"/api/piles/{pile}", params={"name": name}, content=content)
            assert answer.is_success, answer.text
        return {"pile": pile}

    def run(self, order):
        job = self.post("jobs", order)
        while (status := self.client.get(f"/api/jobs/{job}").json())["state"] == "running":
            pass
        return status | {"job": job}

    def result(self, status, name):
        assert status["state"] in ("done", "incomplete"), status
        return self.client.get(f"/results/{status['job']}/{name}")

    def close(self):
        if self.process.poll() is None:
            self.post("quit")
        self.client.close()
        self.process.communicate(timeout=60)


@pytest.fixture(scope="session")
def app(tmp_path_factory):
    """One for all tests, since each start runs every example in the background."""
    running = RunningApp(tmp_path_factory.mktemp("temporary"), "--no-browser")
    yield running
    running.close()


@pytest.fixture
def start_app(tmp_path):
    started = []

    def start(*options, **variables):
        (tmp_path / "temporary").mkdir()
        started.append(RunningApp(tmp_path / "temporary", *options, **variables))
        return started[-1]

    yield start
    for running in started:
        running.close()
