"""Work on threads of its own: jobs that sleep between steps, and waits for other servers."""

import logging
import threading
from collections.abc import Callable
from typing import TypeVar

import anyio

from wenheng.core.messages import tr

PAUSE_AFTER_FAULT = 10.0
# Stopping waits no longer for a step: all that one does is safe to do again after a restart.
STOP_SECONDS = 3.0

log = logging.getLogger("wenheng.service")

Result = TypeVar("Result")


async def apart(work: Callable[[], Result]) -> Result:
    """For a request that waits on another server, and must hold no thread that ingest needs."""
    return await anyio.to_thread.run_sync(work, limiter=anyio.CapacityLimiter(1))


class Worker(threading.Thread):
    """Repeats `step`, which gives the seconds until it has more to do, or None: until woken."""

    def __init__(self, name: str, step: Callable[[], float | None]) -> None:
        super().__init__(name=name, daemon=True)
        self._step = step
        self._woken = threading.Event()
        self._stopping = False

    def wake(self) -> None:
        self._woken.set()

    def stop(self) -> None:
        self._stopping = True
        self.wake()
        if self.is_alive():
            self.join(STOP_SECONDS)

    def run(self) -> None:
        pause: float | None = 0
        while True:
            self._woken.wait(pause)
            self._woken.clear()
            if self._stopping:
                return
            try:
                pause = self._step()
            except Exception:
                if self._stopping:
                    return
                # A full disk, say, must not end the job for good.
                log.exception(tr("A background task failed, and will be tried again."))
                pause = PAUSE_AFTER_FAULT
