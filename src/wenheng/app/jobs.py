"""A job is one run of a command, in a process of its own so that it can be cancelled."""

import json
import threading
from contextlib import suppress

import psutil

from wenheng.app.janitor import end_tree
from wenheng.app.orders import INPUTS, Order, prepare
from wenheng.app.private_folder import PrivateFolder
from wenheng.core.messages import language
from wenheng.core.statuses import EVENTS_VARIABLE, INCOMPLETE


class Job:
    def __init__(self, order: Order, home: PrivateFolder) -> None:
        self.order = order
        self.folder = home.new_folder()
        self.step: str | None = None
        self.share: float | None = None
        self.last_message = ""
        self._cancelled = False
        self.ended = threading.Event()
        self._process = home.start(
            prepare(order, home, self.folder),
            self.folder / INPUTS,
            {"WENHENG_LANGUAGE": language(), EVENTS_VARIABLE: "1"},
        )
        self._handle = psutil.Process(self._process.pid)
        threading.Thread(target=self._follow, daemon=True).start()

    @property
    def state(self) -> str:
        if not self.ended.is_set():
            return "running"
        if self._cancelled:
            return "cancelled"
        return {0: "done", INCOMPLETE: "incomplete"}.get(self._process.returncode, "failed")

    def cancel(self) -> None:
        self._cancelled = not self.ended.is_set()
        end_tree(self._handle)
        self.ended.wait()

    def _follow(self) -> None:
        with self._process:
            for line in self._process.stderr or ():
                with suppress(ValueError, TypeError):  # A library may print what it likes.
                    self._note(**json.loads(line))
                    continue
                self._note(line.decode(errors="replace").rstrip())
        self.ended.set()

    def _note(self, message: str = "", step: str | None = None, share: float | None = None) -> None:
        if message:
            self.last_message = message.removeprefix("wenheng: ")
        elif step:
            self.last_message = ""  # It was not the end of the work.
            self.step, self.share = step, share
