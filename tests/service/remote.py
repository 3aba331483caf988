"""A server on loopback that stands in for a feed, a webhook or a bot."""

import json
import socketserver
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple


class Received(NamedTuple):
    path: str
    headers: dict
    body: bytes
    time: float

    @property
    def json(self):
        return json.loads(self.body)


class Reply(NamedTuple):
    body: object = b""
    status: int = 200
    headers: tuple = ()


class _Server(ThreadingHTTPServer):
    # With the usual five, a burst of connections is dropped, and some are not tried again in time.
    request_queue_size = 128


class Remote:
    """`reply` is a `Reply`, or a function from a `Received` to one. No length is sent."""

    def __init__(self, reply=None):
        self.reply = reply or Reply()
        self.received = []
        remote = self

        class Handler(BaseHTTPRequestHandler):
            def answer(self):
                length = int(self.headers.get("content-length", 0))
                if len(body := self.rfile.read(length)) < length:
                    return  # The sender was killed part-way, and no server would act on that.
                request = Received(self.path, dict(self.headers), body, time.monotonic())
                reply = remote.reply(request) if callable(remote.reply) else remote.reply
                remote.received.append(request)
                with suppress(OSError):
                    self.send_response(reply.status)
                    for header in reply.headers:
                        self.send_header(*header)
                    self.end_headers()
                    raw = isinstance(reply.body, bytes)
                    self.wfile.write(reply.body if raw else json.dumps(reply.body).encode())

            do_GET = do_POST = answer

            def log_message(self, *_):
                pass

        self._server = _Server(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()

    def ids(self):
        """Of the items that came to it as a webhook."""
        return [request.json["id"] for request in self.received]

    def close(self):
        self._server.shutdown()
        self._server.server_close()


class RawRemote(socketserver.ThreadingTCPServer):
    """For what an HTTP library will not do. `talk` gets each connection's socket."""

    daemon_threads = True

    def __init__(self, talk):
        super().__init__(("127.0.0.1", 0), None)
        self.talk, self.address = talk, f"127.0.0.1:{self.server_address[1]}"
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def finish_request(self, request, client_address):
        with suppress(OSError):
            self.talk(request)

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


def wait_for(condition, seconds=120):
    """The limit is generous, since a first run waits for kernels to compile."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "what was waited for never came"
        time.sleep(0.01)
    return result
