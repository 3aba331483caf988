import gzip
import logging
import re
import socket

import pytest

from tests.service import stream
from tests.service.remote import Reply, wait_for
from wenheng.core.errors import InputError
from wenheng.service import limits
from wenheng.service.folder import check_exposure


def log_in(desk):
    """Gives the page's token against cross-site requests."""
    response = desk.stranger.post("/login", data={"token": desk.service.token})
    assert {"httponly", "samesite=strict"} <= set(
        response.headers["set-cookie"].lower().split("; ")
    )
    return re.search(r'csrf-token" content="(\w+)', desk.stranger.get("/").text)[1]


def test_everything_but_the_health_check_needs_the_token(desk):
    described = desk.client.get("/openapi.json").json()["paths"]
    routes = [(method, path) for path in described for method in described[path]]
    routes += [("get", path) for path in ("/", "/docs", "/openapi.json", "/static/app.js")]
    assert len(routes) > 25
    for method, path in routes:
        for headers in ({}, {"Authorization": "Bearer wrong"}, {"Authorization": b"Bearer \xe9"}):
            response = desk.stranger.request(method, re.sub("{.*}", "1", path), headers=headers)
            assert response.status_code == (200 if path == "/health" else 401), path


def test_the_token_is_made_once_and_the_environment_s_wins(desk, open_desk, monkeypatch):
    assert (desk.folder / "token").read_text().strip() == open_desk().service.token
    monkeypatch.setenv("WENHENG_TOKEN", "from-outside")
    assert open_desk().service.token == "from-outside"


def test_a_short_token_is_refused_beyond_loopback():
    check_exposure("127.0.0.1", "short")
    with pytest.raises(InputError, match="16 characters"):
        check_exposure("0.0.0.0", "short")


def test_a_login_changes_nothing_without_the_page_s_own_token(desk):
    assert desk.stranger.post("/login", data={"token": "wrong"}).status_code == 401
    csrf = {"X-CSRF-Token": log_in(desk)}

    def status(headers):
        return desk.stranger.post("/api/labels", json={"label": "新"}, headers=headers).status_code

    assert status({}) == status({"X-CSRF-Token": "0"}) == 403
    assert status(csrf | {"Origin": "http://127.0.0.1:1"}) == 403
    assert status(csrf | {"Sec-Fetch-Site": "same-site"}) == 403
    assert status(csrf | {"Origin": desk.url}) == 200


def test_logging_out_ends_the_session_itself(desk):
    csrf = log_in(desk)
    cookie = "; ".join(map("=".join, desk.stranger.cookies.items()))
    assert desk.stranger.get("/api/status", headers={"Cookie": cookie}).status_code == 200
    desk.stranger.post("/logout", headers={"X-CSRF-Token": csrf})
    assert desk.stranger.get("/api/status", headers={"Cookie": cookie}).status_code == 401


def test_pages_have_a_strict_policy_and_name_no_other_site(desk):
    assert ">PATCH</span> <code>/api/subscriptions/{number}<" in desk.client.get("/docs").text
    for path in ("/", "/login", "/docs"):
        response = desk.client.get(path)
        policy = response.headers["content-security-policy"]
        assert "default-src 'none'" in policy and "unsafe" not in policy
        assert not re.search(r'(src|href)="(https?:)?//', response.text)
    assert "/api/items/{id}" in response.text


def test_an_oversized_request_is_refused_before_its_body_comes(desk):
    with socket.create_connection(("127.0.0.1", desk.client.base_url.port)) as connection:
        connection.sendall(
            f"POST /api/items HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer {desk.service.token}\r\n"
            f"Content-Length: {limits.REQUEST_BYTES + 1}\r\n\r\n".encode()
        )
        assert connection.recv(12) == b"HTTP/1.1 413"


def test_limits_hold_for_chunked_and_compressed_bodies(desk, monkeypatch):
    monkeypatch.setattr(limits, "REQUEST_BYTES", 1000)
    monkeypatch.setattr(limits, "BATCH_ITEMS", 2)
    start = b'--b\r\nContent-Disposition: form-data; name="file"; filename="a.txt"\r\n\r\n'
    kinds = {"items": "application/json", "compare": "application/json"}
    for path, kind in (kinds | {"upload": "multipart/form-data; boundary=b"}).items():
        chunks = iter([start, b" " * 600, b" " * 600])
        response = desk.client.post(f"/api/{path}", content=chunks, headers={"Content-Type": kind})
        assert response.status_code == 413
    packed = {"content": gzip.compress(b"[]"), "headers": {"Content-Encoding": "gzip"}}
    assert desk.client.post("/api/items", **packed).status_code == 415
    assert desk.client.post("/api/items", json=stream.items("体育", 3)).status_code == 413


def test_secrets_reach_no_log_and_no_answer(desk, remote, caplog):
    caplog.set_level(logging.DEBUG)

    def echo(request):
        return Reply({"errcode": request.path, "code": request.path}, 200, [("Via", request.path)])

    # Both at once, or one could be given the other's port.
    echoing, dead = remote(echo), remote()
    dead.close()
    answers = []
    for url in (echoing.url, dead.url):
        url += "/hook/HUSH?access_token=HUSH"
        answers.append(desk.post("feeds", {"url": url}))
        for kind in ("dingtalk", "feishu"):
            number = desk.subscribe(url, kind=kind, secret="HUSH")
            answers.append(desk.post(f"subscriptions/{number}/test"))
    desk.post("items", stream.items("体育", 1))
    wait_for(lambda: desk.get("status")["failing_pushes"] == 4)
    answers += [desk.get("subscriptions"), desk.get("subscriptions/4/pushes?state=waiting")]
    for bad in ({"url": "ftp://HUSH"}, {"labels": None}, {"secret": ["HUSH"]}, {"kind": "HUSH"}):
        for method, path in (("POST", ""), ("PATCH", "/1")):
            body = {"labels": ["体育"], "url": url, "secret": "HUSH"} | bad
            response = desk.client.request(method, f"/api/subscriptions{path}", json=body)
            assert response.status_code == 422
            answers.append(response.text)
    assert "Could not connect" in caplog.text
    for secret in ("HUSH", desk.service.token):
        assert secret not in caplog.text + str(answers)
