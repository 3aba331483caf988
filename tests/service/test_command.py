"""`wenheng serve`, in a process of its own."""

import signal
import socket
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import httpx

from benchmarks.serving import running, write_examples
from tests.service import stream
from tests.service.remote import wait_for
from wenheng.cli import main
from wenheng.service.core import Service


def test_kill_9_under_load_loses_no_acknowledged_item_and_no_due_push(tmp_path, remote):
    hook, acknowledged = remote(), []
    serve = ("wenheng", "serve", tmp_path / "desk", "--port", 0)
    labelled = write_examples(tmp_path / "labelled.csv", stream.examples())

    def load(client, first):
        with suppress(httpx.TransportError):
            for seed in range(first, 10_000, 3):
                batch = stream.distinct("体育", 2, seed) + stream.items("房产", 30, seed)
                client.post("/api/items", json=batch).raise_for_status()
                acknowledged.extend(item["id"] for item in batch)

    with (
        running(*serve, "--train", labelled, "--closed-set") as first,
        ThreadPoolExecutor() as pool,
    ):
        terms = {"labels": ["体育"], "threshold": "all", "url": hook.url, "secret": "s"}
        first.client.post("/api/subscriptions", json=terms).raise_for_status()
        callers = [pool.submit(load, first.client, number) for number in range(3)]
        wait_for(lambda: len(acknowledged) > 1200)
        first.process.kill()
    assert [caller.result() for caller in callers] == [None] * 3

    due = {id_ for id_ in acknowledged if id_.startswith("体育")}
    with running(*serve) as second:
        wait_for(lambda: due <= set(hook.ids()))
        if sys.platform != "win32":  # Which sends Ctrl-C only to a whole console.
            second.process.send_signal(signal.SIGINT)
            second.process.wait(60)
        assert "Traceback" not in second.log.read_text()
    with Service(tmp_path / "desk") as service:
        assert len(service.items.with_ids(acknowledged)) == len(acknowledged)
    keys = {(request.json["id"], request.json["key"]) for request in hook.received}
    assert len(keys) == len(set(hook.ids()))


def test_mistakes_at_the_start_get_one_clear_line(tmp_path, capsys, monkeypatch):
    def complaint(*options):
        assert main(["serve", str(tmp_path / "desk"), *options]) == 1
        return capsys.readouterr().err

    one = write_examples(tmp_path / "one.csv", stream.examples(["体育"]))
    assert "--closed-set needs" in complaint("--port", "0", "--train", str(one), "--closed-set")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "already in use" in complaint("--port", str(taken.getsockname()[1]))
    monkeypatch.setitem(sys.modules, "feedparser", None)
    assert "'serve' extra" in complaint()


def test_exported_labels_and_unlabelled_rows_start_another_service(desk, tmp_path):
    desk.post("judgements", {"text": "红烧肉做法", "label": None})
    desk.post("labels", {"label": "旅游"})
    file = tmp_path / "labels.csv"
    file.write_bytes(desk.client.get("/api/labels/export").content + "暴雨台风,\r\n".encode())
    with running("wenheng", "serve", tmp_path / "other", "--train", file, "--port", 0) as other:
        exported = other.client.get("/api/labels/export").content
        assert exported == desk.client.get("/api/labels/export").content
        assert other.client.get("/api/status").json()["labels"] == [*stream.TOPICS, "旅游"]
        assert [item["text"] for item in other.client.get("/api/items").json()] == ["暴雨台风"]
        wait_for(lambda: "Pushes are held" in other.log.read_text())


def test_it_starts_with_no_training_file(tmp_path):
    with running("wenheng", "serve", tmp_path / "desk", "--port", 0) as desk:
        assert desk.client.get("/api/status").json()["labels"] == []
        wait_for(lambda: "no topics yet" in desk.log.read_text())
