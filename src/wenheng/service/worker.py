"""A background job that sleeps between its steps."""

import logging
import threading
from collections.abc import Callable

PAUSE_AFTER_FAULT = 10.0
# Stopping waits no longer for a step: all that one does is safe to do again after a restart.
STOP_SECONDS = 3.0

log = logging.getLogger("wenheng.service")


class Worker:
    """Repeats `step`, which gives the seconds until it has more to do, or None: until woken."""

    def __init__(self, name: str, step: Callable[[], float | None]) -> None:
        self._step = step
        self._woken = threading.Event()
        self._stopping = False
        self._thread = threading.Thread(target=self._run, name=name, daemon=True)

    def start(self) -> None:
        self._thread.start()

    def wake(self) -> None:
        self._woken.set()

    def stop(self) -> None:
        self._stopping = True
        self.wake()
        if self._thread.is_alive():
            self._thread.join(STOP_SECONDS)

    def _run(self) -> None:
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
                log.exception("%s failed, and will try again", self._thread.name)
                pause = PAUSE_AFTER_FAULT
