"""The app's tasks and the desk's heavy calls over HTTP, at a usual size and at ten times that."""

import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import httpx

from benchmarks.corpora import Corpora
from benchmarks.growth import growth, usual_and_large
from benchmarks.measure import Line
from benchmarks.serving import running, running_app

# What is dropped on each slot of a task.
TASKS = {
    "words": {"": "rows.xlsx"},
    "keywords": {"": "rows.xlsx"},
    "topics": {"": "rows.xlsx"},
    "duplicates": {"": "rows.xlsx"},
    "match": {"": "reviews.csv", "--against": "rows.xlsx"},
    "copies": {"": "word"},
    "mark": {"": "reviews.csv", "--against": "word/0.docx"},
    "label": {"": "part.csv"},
}


def run(corpora: Corpora) -> Iterator[Line]:
    with usual_and_large(corpora) as folders:
        yield from app_lines(*folders)
        yield from desk_lines(*folders)


def app_lines(usual: Path, large: Path) -> Iterator[Line]:
    with running_app() as address:
        home, _, key = address.partition("/?key=")
        headers = {"x-csrf-token": key}
        with httpx.Client(base_url=home, headers=headers, timeout=300, trust_env=False) as client:
            for task in TASKS:
                _, *seconds = (_do_task(client, task, each) for each in (usual, usual, large))
                yield growth(f"the app: {task}", *seconds)


def desk_lines(usual: Path, large: Path) -> Iterator[Line]:
    _, small, big = (_use_desk(folder) for folder in (usual, usual, large))
    yield from (growth(f"the desk: {step}", small[step], big[step]) for step in small)


def _ask(client: httpx.Client, method: str, path: str, **options: Any) -> httpx.Response:
    return client.request(method, f"/api/{path}", **options).raise_for_status()


def _do_task(client: httpx.Client, task: str, folder: Path) -> float:
    """The seconds from the first byte dropped to a finished report and workbook."""
    started, inputs = time.perf_counter(), {}
    for option, name in TASKS[task].items():
        pile, dropped = _ask(client, "POST", "piles").json(), folder / name
        for file in dropped.iterdir() if dropped.is_dir() else [dropped]:
            place = {"name": file.name}
            _ask(client, "PUT", f"piles/{pile}", params=place, content=file.read_bytes())
        inputs[option] = {"pile": pile}
        shown = {"input": inputs[option], "choices": [], "by_line": False}
        _ask(client, "POST", "preview", json=shown)
    job = _ask(client, "POST", "jobs", json={"task": task, "inputs": inputs}).json()
    while (progress := _ask(client, "GET", f"jobs/{job}").json())["state"] == "running":
        pass
    assert progress["state"] == "done", progress
    return time.perf_counter() - started


def _use_desk(folder: Path) -> dict[str, float]:
    """Each step's seconds, from an empty desk to one that is emptied again."""
    seconds: dict[str, float] = {}
    with (
        tempfile.TemporaryDirectory() as home,
        running("wenheng", "serve", home, "--port", 0) as server,
    ):

        def timed(step: str, method: str, path: str, **options: Any) -> httpx.Response:
            answer = _ask(server.client, method, path, **options)
            seconds[step] = answer.elapsed.total_seconds()
            return answer

        file = {"file": ("rows.xlsx", (folder / "rows.xlsx").read_bytes())}
        upload = timed("upload a workbook", "POST", "upload", files=file).json()
        found = timed("find topics", "GET", "topics/suggestions").json()["topics"]
        picks = [{"label": t["name"], "seeds": [s["id"] for s in t["seeds"]]} for t in found[:3]]
        timed("watch three of them", "POST", "topics", json=picks)
        timed("the first review", "GET", "review")
        timed("the topics' figures", "GET", "topics")
        timed("export every item to Excel", "GET", "matches/export?format=xlsx")
        timed("delete the upload", "DELETE", f"uploads/{upload['id']}")
    return seconds
