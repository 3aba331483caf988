"""Runs a parser in a child process, where a file cannot crash, fill or stall the caller's."""

import atexit
import math
import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from typing import IO, Any, TypeVar

import psutil

from wenheng.core.children import start_child
from wenheng.core.errors import InputError, WenhengError
from wenheng.core.messages import language, speaking

Result = TypeVar("Result")

_POLL_SECONDS = 0.02


def isolated(
    function: Callable[..., Result], *arguments: Any, memory: int, seconds: float, advice: str = ""
) -> Result:
    """`function(*arguments)`, within these bytes of memory and seconds of processor time.

    One child serves every call in turn, and is replaced after a call that ends it.

    Raises:
        InputError: With `advice`, past a limit or after a crash; or if the function raises it.
        RuntimeError: For any other error of the function.
    """
    with _lock:
        child = _idle.pop() if _idle else _Child()
        if child.pipes.poll() is not None:
            child.close()
            child = _Child()
        result, error = child.call((function, arguments, language()), memory, seconds, advice)
        # What it has not given back would count against the next call.
        if child.process.memory_info().rss > memory // 3:
            child.close()
        else:
            _idle.append(child)
    if isinstance(error, MemoryError):
        raise InputError("there is not enough memory to read it", advice=advice)
    if error:
        raise error
    return result  # type: ignore[no-any-return]


def limit_step(seconds: float) -> None:
    """Within an isolated call: it has this long to end, or to come here again."""
    if _replies:
        _reply(float(seconds))


class _Child:
    def __init__(self) -> None:
        pipes = start_child(_serve, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.pipes, self._talker = pipes, ThreadPoolExecutor(1)
        try:
            # On Windows, a virtual environment's Python only launches the one that does the work.
            self.process = psutil.Process(pickle.load(self.pipes.stdout))
        except (EOFError, pickle.UnpicklingError) as error:
            raise WenhengError(
                "cannot start {python} to parse a file in", python=sys.executable
            ) from error

    def call(self, request: object, memory: int, seconds: float, advice: str) -> Any:
        """Watched from outside, since only Linux enforces a process's own limit on memory."""
        try:
            self._step_deadline, deadline = math.inf, self._seconds() + seconds
            reply = self._talker.submit(self._exchange, request)
            while not wait([reply], _POLL_SECONDS).done:
                if self.process.memory_info().rss > memory:
                    raise InputError(
                        "reading it takes over {limit:,} MB of memory, the limit",
                        limit=memory >> 20,
                        advice=advice,
                    )
                if self._seconds() > min(deadline, self._step_deadline):
                    raise InputError(
                        "it is damaged, or reading it takes more time than the limit", advice=advice
                    )
            return reply.result()
        except BaseException as error:
            self.close()
            if isinstance(error, EOFError | OSError | psutil.NoSuchProcess):
                raise InputError(
                    "it is damaged, or too large for the memory at hand", advice=advice
                ) from error
            raise

    def _seconds(self) -> float:
        times = self.process.cpu_times()
        return float(times.user + times.system)

    def _exchange(self, request: object) -> Any:
        pickle.dump(request, self.pipes.stdin)
        self.pipes.stdin.flush()
        while isinstance(reply := pickle.load(self.pipes.stdout), float):
            self._step_deadline = self._seconds() + reply
        return reply

    def close(self) -> None:
        with suppress(psutil.NoSuchProcess):
            self.process.kill()
        self._talker.shutdown()
        with suppress(OSError), self.pipes:  # A closed pipe is EINVAL on Windows.
            pass


def _serve() -> None:
    global _replies
    _replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # What a library prints must not land among the replies.
    _reply(os.getpid())
    while True:
        _reply(_answer(*pickle.load(sys.stdin.buffer)))


def _reply(message: object) -> None:
    assert _replies
    pickle.dump(message, _replies)
    _replies.flush()


def _answer(function: Callable[..., object], arguments: tuple[object, ...], spoken: str) -> object:
    try:
        with speaking(spoken):
            return function(*arguments), None
    except (InputError, MemoryError) as error:
        return None, error
    except Exception as error:  # A library's own error may not survive pickling.
        return None, RuntimeError(f"{type(error).__name__}: {error}")


@atexit.register
def _close_idle() -> None:
    while _idle:
        _idle.pop().close()


def _start_afresh() -> None:
    global _lock, _idle
    _lock, _idle = threading.Lock(), []


_replies: IO[bytes] | None = None  # In the child.
_lock = threading.Lock()
_idle: list[_Child] = []
if sys.platform != "win32":
    os.register_at_fork(after_in_child=_start_afresh)
