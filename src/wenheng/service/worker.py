"""A background job that sleeps between its steps."""

import logging
import threading
from collections.abc import Callable

PAUSE_AFTER_FAULT = 10.0
# Stopping waits no longer for a step: all that one does is safe to do again after a restart.
STOP_SECONDS = 3.0

log = logging.getLogger("wenheng.service")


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
                log.exception("%s failed, and will try again", self.name)
                pause = PAUSE_AFTER_FAULT
