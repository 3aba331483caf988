"""A process that outlives the app to remove its files, however it ends: even when it is killed.

Its standard input gives the id of each process that the app starts, and closes when the app ends.
"""

import shutil
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil

# Windows keeps a file for a moment after its process has ended, or while a scanner reads it.
_ATTEMPTS, _PAUSE_SECONDS = 50, 0.2


def end_tree(process: psutil.Process) -> None:
    """On Windows, a virtual environment's Python only launches the one that does the work."""
    with suppress(psutil.NoSuchProcess):
        for member in (*process.children(recursive=True), process):
            with suppress(psutil.NoSuchProcess):
                member.kill()


def _clear_up(folder: Path) -> None:
    started = []
    for line in sys.stdin:
        with suppress(psutil.NoSuchProcess):
            started.append(psutil.Process(int(line)))  # It notices an id that is used again.
    for process in started:
        end_tree(process)
    for _ in range(_ATTEMPTS):
        shutil.rmtree(folder, ignore_errors=True)
        if not folder.exists():
            return
        time.sleep(_PAUSE_SECONDS)


if __name__ == "__main__":
    _clear_up(Path(sys.argv[1]))
