"""Child processes that run one of our functions, and do not outlive their parent."""

import os
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from importlib import import_module
from typing import Any

# Not multiprocessing, which would run the caller's main module again.
_START = "import sys; sys.path[:] = sys.argv[1:]; from {} import _run; _run(*{!a})"


def start_child(function: Callable[..., None], *arguments: int | str, **streams: Any) -> Any:
    """The `Popen` of `function(*arguments)`. What it writes to standard error is dropped."""
    call = os.getpid(), function.__module__, function.__name__, arguments
    command = [sys.executable, "-c", _START.format(__name__, call), *map(str, sys.path)]
    return subprocess.Popen(command, stderr=subprocess.DEVNULL, **streams)


def _run(parent: int, module: str, name: str, arguments: tuple[int | str, ...]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with, args=[parent], daemon=True).start()
    getattr(import_module(module), name)(*arguments)


def _end_with(parent: int) -> None:
    """A parent that is killed cannot end its children."""
    import psutil

    try:
        psutil.Process(parent).wait()
    finally:
        os._exit(1)
