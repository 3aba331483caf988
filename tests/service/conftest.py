import re
import threading
from contextlib import ExitStack, closing

import httpx
import pytest
from playwright.sync_api import expect

from tests.service import stream
from tests.service.remote import Remote, wait_for
from wenheng.service.core import Service
from wenheng.service.learning import feedback, trainer
from wenheng.service.push import courier
from wenheng.service.push.sender import DESTINATIONS
from wenheng.service.web.app import create_app
from wenheng.web import server

SECRET = "SECexample"


class Desk:
    """A service on a real port, with a client that has its token."""

    def __init__(self, folder, examples, choices):
        self.folder = folder
        self._stack = ExitStack()
        self.service = self._stack.enter_context(Service(folder, examples, choices))
        self.service.start()
        listener = self._stack.enter_context(server.bind("127.0.0.1", 0))
        self.url = server.url_of(listener)
        http = server.http_server(create_app(self.service))
        thread = threading.Thread(target=http.run, args=[[listener]], daemon=True)
        thread.start()
        self._stack.callback(thread.join)
        self._stack.callback(vars(http).update, should_exit=True, force_exit=True)
        self.stranger = self._client()
        self.client = self._client(Authorization=f"Bearer {self.service.token}")

    def _client(self, **headers):
        transport = httpx.HTTPTransport(verify=False)  # Loading certificates is slow.
        client = httpx.Client(base_url=self.url, headers=headers, timeout=120, transport=transport)
        return self._stack.enter_context(client)

    def call(self, method, path, body=None):
        response = self.client.request(method, f"/api/{path}", json=body)
        assert response.is_success, response.text
        return response.json() if response.content else None

    def get(self, path):
        return self.call("GET", path)

    def post(self, path, body=None):
        return self.call("POST", path, body)

    def subscribe(self, url, **terms):
        usual = {"labels": ["体育"], "threshold": "all", "url": url, "secret": SECRET}
        return self.post("subscriptions", usual | terms)["id"]

    def counts(self, subscription):
        return self.service.dispatch.outbox.counts(subscription)

    def settled(self, subscription):
        """The counts by state, once nothing is left to send."""
        wait_for(lambda: not {"new", "waiting"} & set(self.counts(subscription)))
        return self.counts(subscription)

    def close(self):
        self._stack.close()


@pytest.fixture(autouse=True)
def quick_clocks(monkeypatch):
    """Waits are shortened, and a pause in judging starts no training unless a test wants it."""
    monkeypatch.delenv("WENHENG_TOKEN", raising=False)
    monkeypatch.setattr(courier, "FIRST_DELAY_SECONDS", 0.02)
    monkeypatch.setattr(feedback, "GRACE_SECONDS", 0.0)
    monkeypatch.setattr(trainer, "PAUSE_SECONDS", 3600.0)
    monkeypatch.setattr(trainer, "JUDGEMENTS_TO_RETRAIN", 10_000)
    for bot in ("dingtalk", "wecom", "feishu"):
        monkeypatch.setattr(DESTINATIONS[bot], "interval", 0.05)


@pytest.fixture
def open_desk(tmp_path):
    """Starts a service. Called again, it stops the last and opens the same folder."""
    with ExitStack() as stack:

        def start(examples=None, **choices):
            stack.close()
            return stack.enter_context(closing(Desk(tmp_path / "desk", examples, choices)))

        yield start


@pytest.fixture
def desk(open_desk):
    return open_desk(stream.examples(), closed_set=True)


@pytest.fixture
def remote():
    with ExitStack() as stack:
        yield lambda reply=None: stack.enter_context(closing(Remote(reply)))


@pytest.fixture
def visit(browser):
    """Logs in with Chromium. An error in its console, or a request elsewhere, fails the test."""
    expect.set_options(timeout=60_000)
    contexts, faults = [], []

    def log_in(desk, locale="en-US", **options):
        contexts.append(browser.new_context(locale=locale, base_url=desk.url, **options))
        page = contexts[-1].new_page()
        page.on("pageerror", faults.append)
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("request", lambda to: to.url.startswith(desk.url) or faults.append(to.url))
        page.goto("/")
        page.locator("[name=token]").fill(desk.service.token)
        page.keyboard.press("Enter")
        expect(page.locator("#tabs [aria-current]")).to_be_visible()
        return page

    yield log_in
    for context in contexts:
        context.close()
    # The page shows these itself: a refusal with its reason, and a connection that a test cut.
    shown = re.compile("status of 4(01|09|22)|ERR_INTERNET_DISCONNECTED")
    assert not [fault for fault in faults if not shown.search(str(fault))]
