"""The one source of threads. Kernels release the GIL, so plain threads use every core."""

import gc
import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import chain, islice
from typing import TypeVar

from wenheng.core.errors import InputError

Item = TypeVar("Item")
Result = TypeVar("Result")

# Past this, the steps that hold the GIL set the pace and more threads only add memory.
MAX_THREADS = 16

_limit: ContextVar[int] = ContextVar("thread_limit", default=MAX_THREADS)


def thread_count() -> int:
    """The cores that this process may use, capped by `WENHENG_THREADS` and `thread_limit`."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    setting = os.environ.get("WENHENG_THREADS", "").strip() or str(MAX_THREADS)
    if not setting.isdecimal() or int(setting) < 1:
        raise InputError(
            "WENHENG_THREADS is {setting!r}; it must be a whole number from 1 up", setting=setting
        )
    return min(cores or 1, int(setting), _limit.get())


@contextmanager
def thread_limit(threads: int) -> Iterator[None]:
    """Cap the threads of the work that this thread starts inside the block."""
    token = _limit.set(max(1, threads))
    try:
        yield
    finally:
        _limit.reset(token)


@contextmanager
def collector_paused() -> Iterator[None]:
    """Hold off the cycle collector while a great many lists or tuples of results are made.

    They hold no cycles, yet it would walk them again and again. Whoever paused it resumes it, so
    overlapping uses leave it as they found it.
    """
    if not gc.isenabled():
        yield
        return
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


def map_threads(work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """Like `map`, on threads: in order, and reading only a few items ahead.

    A single item, and any call from inside `work`, runs on the caller's thread. The pool lives no
    longer than the call, which keeps it safe across a fork.
    """
    items = iter(items)
    first = list(islice(items, 2))
    threads = thread_count() if len(first) > 1 else 1
    if threads == 1:
        yield from map(work, chain(first, items))
        return
    pool = ThreadPoolExecutor(threads, "wenheng", _limit.set, (1,))
    pending: deque[Future[Result]] = deque()
    try:
        for item in chain(first, items):
            pending.append(pool.submit(work, item))
            if len(pending) > 2 * threads:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)
