"""Everything that is not a result: messages and progress, on standard error."""

import json
import os
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from wenheng.core.statuses import EVENTS_VARIABLE
from wenheng.files.write.terminal import printable

# Shorter work is over before a bar could be read, and need not load Rich.
PROGRESS_DELAY_SECONDS = 1.0

_bars: list["_Bar"] = []


def say(message: str) -> None:
    """One line for the user, such as a summary. Any text is safe in it."""
    if not _report(message=printable(message)):
        print(printable(message), file=sys.stderr)


def _report(**event: object) -> bool:
    """Tell the program that started this one, if it asked. Gives whether it did."""
    if asked := EVENTS_VARIABLE in os.environ:
        print(json.dumps(event), file=sys.stderr)
    return asked


@contextmanager
def progress(description: str) -> Iterator[Callable[[float | None], None]]:
    """Show on a terminal that long work is going on. The callback takes the share that is done."""
    bar = _Bar(description)
    if sys.stderr.isatty() and not _bars:
        bar.timer.start()
    _bars.append(bar)
    bar.update(None)
    try:
        yield bar.update
    finally:
        bar.hide()
        _bars.remove(bar)


def hide_progress() -> None:
    """Make way for results on the same terminal."""
    for bar in _bars:
        bar.hide()


class _Bar:
    def __init__(self, description: str) -> None:
        self.description = description
        self.share: float | None = None
        self.display: Any = None
        self.timer = threading.Timer(PROGRESS_DELAY_SECONDS, self._show)
        self.timer.daemon = True

    def update(self, share: float | None) -> None:
        self.share = share
        _report(step=self.description, share=share)
        if self.display and share is not None:
            self.display.update(self.display.task_ids[0], total=1, completed=share)

    def hide(self) -> None:
        self.timer.cancel()
        if self.timer.is_alive():
            self.timer.join()
        if self.display:
            self.display.stop()
            self.display = None

    def _show(self) -> None:
        from rich import progress as bars
        from rich.console import Console

        display = bars.Progress(
            bars.TextColumn("{task.description}", markup=False),
            bars.BarColumn(),
            bars.TaskProgressColumn(),
            bars.TimeElapsedColumn(),
            console=Console(stderr=True),
            transient=True,
            redirect_stdout=False,
            refresh_per_second=4,
        )
        display.add_task(printable(self.description), total=None)
        display.start()
        self.display = display
        self.update(self.share)
