"""Ctrl-C ends a command promptly, and leaves no half-written file."""

import os
import signal
import socket
import sys
import threading
import time

from wenheng.cli.console import hide_progress
from wenheng.core.atomic import discard_drafts
from wenheng.core.statuses import INTERRUPTED

# For unwinding in the usual way.
GRACE_SECONDS = 1.2


def handle_interrupts() -> None:
    """Python raises KeyboardInterrupt only between compiled calls, and one call may be long."""
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    signals, sender = socket.socketpair()
    sender.setblocking(False)
    signal.set_wakeup_fd(sender.detach())
    threading.Thread(target=_end_after_interrupt, args=[signals], daemon=True).start()


def _end_after_interrupt(signals: socket.socket) -> None:
    while signal.SIGINT not in signals.recv(1):
        pass
    time.sleep(GRACE_SECONDS)
    discard_drafts()
    hide_progress()
    os._exit(INTERRUPTED)
