"""Servers in processes of their own, on loopback, for the service's benchmarks and tests."""

import csv
import os
import re
import secrets
import subprocess
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import httpx
import psutil

START_SECONDS = 180
_QUIET_SECONDS = 2


class Server(NamedTuple):
    process: subprocess.Popen[bytes]
    client: httpx.Client
    log: Path


@contextmanager
def running(module: str, *arguments: object) -> Iterator[Server]:
    """Run `python -m module`, which says where it is serving. The client has its token."""
    token = secrets.token_hex(16)
    command = [sys.executable, "-m", module, *map(str, arguments)]
    environment = os.environ | {"WENHENG_TOKEN": token}
    with TemporaryDirectory() as scratch, (log := Path(scratch, "log")).open("wb") as output:
        process = subprocess.Popen(
            command, stdout=output, stderr=output, env=environment, cwd=Path(__file__).parents[1]
        )
        try:
            headers = {"Authorization": f"Bearer {token}"}
            url = _announced_url(process, log)
            with httpx.Client(
                base_url=url, headers=headers, timeout=300, trust_env=False
            ) as client:
                yield Server(process, client, log)
        finally:
            process.kill()
            process.wait()


@contextmanager
def running_app() -> Iterator[str]:
    """Its address, once it has run its examples, which would slow the command as well."""
    command = [sys.executable, "-m", "wenheng", "app", "--no-browser"]
    with subprocess.Popen(command, stderr=subprocess.PIPE) as process:
        try:
            lines = (re.search(rb"http://\S+", line) for line in process.stderr or ())
            address = next(filter(None, lines))[0].decode()
            app, busy = psutil.Process(process.pid), time.monotonic()
            while time.monotonic() - busy < _QUIET_SECONDS:
                time.sleep(0.1)
                if app.children()[1:]:  # The first only waits to delete the files.
                    busy = time.monotonic()
            yield address
        finally:
            process.terminate()


def write_examples(path: Path, rows: Iterable[tuple[str, str | None]]) -> Path:
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("text", "label"), *rows])
    return path


def _announced_url(process: subprocess.Popen[bytes], log: Path) -> str:
    deadline = time.monotonic() + START_SECONDS
    while process.poll() is None and time.monotonic() < deadline:
        if found := re.search(r"Serving on (\S+)\n", log.read_text("utf-8")):
            return found[1]
        time.sleep(0.05)
    raise RuntimeError(f"the server did not start:\n{log.read_text('utf-8')}")
