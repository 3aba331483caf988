"""Runs the user's jobs, and between them the examples, so that code is compiled before its use."""

import threading

from wenheng.app.jobs import Job
from wenheng.app.orders import Order, example_order
from wenheng.app.private_folder import PrivateFolder
from wenheng.app.tasks import tasks
from wenheng.core.errors import NotFoundError

_POLL_SECONDS = 0.2


class Runner:
    def __init__(self, home: PrivateFolder) -> None:
        self._home = home
        self._jobs: dict[str, Job] = {}
        self._unrehearsed = list(tasks())
        self._rehearsal: Job | None = None
        self._lock = threading.Lock()
        self._closed = threading.Event()

    def start(self, order: Order) -> Job:
        with self._lock:
            self._stop_rehearsal()
            job = Job(order, self._home)
            self._jobs[job.folder.name] = job
        return job

    def job(self, name: str) -> Job:
        if name not in self._jobs:
            raise NotFoundError("This result is gone. Start the task again.")
        return self._jobs[name]

    def expect(self, task: str) -> None:
        """The user has picked a task, and is still looking at its columns."""
        with self._lock:
            if task in self._unrehearsed[1:]:
                self._stop_rehearsal()
                self._unrehearsed.sort(key=task.__ne__)

    def rehearse(self) -> None:
        """Run each example once, whenever no job is running. A cancelled one keeps its kernels."""
        while self._unrehearsed and not self._closed.wait(_POLL_SECONDS):
            with self._lock:
                if self._rehearsal and self._rehearsal.ended.is_set():
                    self._unrehearsed.remove(self._rehearsal.order.task)
                    self._rehearsal = None
                elif not self._rehearsal and self._is_idle():
                    order = example_order(self._unrehearsed[0], self._home)
                    self._rehearsal = Job(order, self._home)

    def close(self) -> None:
        with self._lock:
            self._closed.set()

    def _is_idle(self) -> bool:
        return not self._closed.is_set() and all(job.ended.is_set() for job in self._jobs.values())

    def _stop_rehearsal(self) -> None:
        if self._rehearsal and not self._rehearsal.ended.is_set():
            self._rehearsal.cancel()
            self._rehearsal = None
