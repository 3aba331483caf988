"""Run each task's example through an installed app, down to its workbook.

It needs only the standard library, so that it runs beside a wenheng with no extras.
"""

import json
import re
import subprocess
import sys
from io import BytesIO
from urllib.request import ProxyHandler, Request, build_opener
from zipfile import is_zipfile


def try_tasks(root: str, key: str) -> None:
    opener = build_opener(ProxyHandler({}))

    def call(path: str, body: bytes | None = None) -> bytes:
        headers = {"X-CSRF-Token": key, "Content-Type": "application/json"}
        with opener.open(Request(root + path, body, headers)) as answer:
            return answer.read()

    assert b"<script" in call(f"/?key={key}")
    for task in json.loads(call("/api/tasks")):
        job = json.loads(call("/api/jobs", call(f"/api/tasks/{task['name']}/example", b"")))
        while (progress := json.loads(call(f"/api/jobs/{job}")))["state"] == "running":
            pass  # The app waits before it answers.
        assert progress["state"] == "done", progress
        assert b"</html>" in call(f"/results/{job}/report.html")
        assert is_zipfile(BytesIO(call(f"/results/{job}/workbook.xlsx")))
        print("The app ran", task["name"])
    call("/api/quit", b"")


if __name__ == "__main__":
    command = [sys.executable, "-m", "wenheng", "app", "--no-browser"]
    with subprocess.Popen(command, stderr=subprocess.PIPE) as app:
        try:
            said = app.stderr.readline().decode(errors="replace")
            address = re.search(r"(http://[\d.:]+)/\?key=([\w-]+)", said)
            assert address, said
            try_tasks(*address.groups())
            assert app.wait(30) == 0
        finally:
            app.kill()
