"""Deadlines and proxies."""

import os
import socket
import time
import urllib.request

import pytest

from tests.service.remote import RawRemote, Reply
from wenheng.service import outbound
from wenheng.service.errors import NoAnswerError, RemoteError
from wenheng.service.outbound import proxy_for


@pytest.fixture(autouse=True)
def no_proxies(monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)


def fetch(url):
    return outbound.exchange(url, limit=1000, headers={})


def dripping(start):
    def talk(connection):
        connection.recv(4096)
        connection.sendall(start)
        while True:
            connection.sendall(b"a")
            time.sleep(0.05)

    return RawRemote(talk)


def test_the_deadline_covers_headers_and_body_that_drip(monkeypatch):
    monkeypatch.setattr(outbound, "DEADLINE_SECONDS", 2.0)
    with dripping(b"HTTP/1.1 200 OK\r\nX: ") as server, pytest.raises(NoAnswerError, match="2 sec"):
        fetch(f"http://{server.address}")
    with dripping(b"HTTP/1.1 200 OK\r\n\r\n") as server:
        answer = fetch(f"http://{server.address}")
    assert answer.status == 200 and "2 seconds" in str(answer.cut_short)


def test_a_slow_answer_within_the_deadline_counts(remote, monkeypatch):
    monkeypatch.setattr(outbound, "CONNECT_SECONDS", 1.0)
    assert fetch(remote(lambda _: time.sleep(1.2) or Reply(b"late")).url).body == b"late"


def test_a_closed_port_is_told_without_its_address():
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        with pytest.raises(RemoteError, match="Could not connect") as raised:
            fetch(f"http://127.0.0.1:{unheard.getsockname()[1]}/KEY")
    assert raised.value.__context__ is None and not isinstance(raised.value, NoAnswerError)


def test_exceptions_to_a_proxy_come_from_the_environment_or_the_system(monkeypatch):
    monkeypatch.setenv("https_proxy", "proxy.example:8080")
    monkeypatch.setenv("no_proxy", ".inside.example")
    assert proxy_for("https://a.example/") == "http://proxy.example:8080"
    for direct in ("https://a.inside.example:8/", "https://localhost/", "https://[::1]/"):
        assert proxy_for(direct) is None
    # On Windows this function reads the registry's list.
    monkeypatch.setattr(urllib.request, "proxy_bypass", lambda host: host == "a.example")
    assert proxy_for("https://a.example/") is None


@pytest.fixture
def through(monkeypatch, remote):
    """Sets a proxy that even loopback goes through, and gives a stand-in's address to ask for."""
    monkeypatch.setattr(outbound, "_LOOPBACK", ())
    return lambda proxy: monkeypatch.setenv("all_proxy", proxy) or remote(Reply(b"direct")).url


def test_http_and_socks_proxies_are_used(remote, through):
    def socks(connection):
        for reply in (b"\5\0", b"\5\0\0\1" + bytes(6), b"HTTP/1.0 200 OK\r\n\r\nby socks"):
            connection.recv(4096)
            connection.sendall(reply)

    assert fetch(through(remote(Reply(b"by http")).url)).body == b"by http"
    with RawRemote(socks) as proxy:
        assert fetch(through(f"socks5://{proxy.address}")).body == b"by socks"


def test_an_unusable_proxy_fails_a_push_and_not_the_service(desk, open_desk, remote, through):
    desk.subscribe(through(remote().url.replace("http", "socks4")))
    assert "proxy" in open_desk().post("subscriptions/1/test")["error"]
