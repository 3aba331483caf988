"""Timing ours beside a peer, and the lines that report it."""

import ctypes
import gc
import re
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

Work = Callable[[], object]

MAX_ROUNDS = 5
MIN_ROUNDS = 2
# Rounds stop once they have taken this long.
BUDGET_SECONDS = 12.0


class Line(NamedTuple):
    """One row of the table. `result` is the ratio or the difference, higher being better."""

    measure: str
    ours: str
    peer: str = ""
    result: str = ""


class Run(NamedTuple):
    seconds: float
    # The most memory in use during the run, above what was in use before it. Linux only.
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.3g} s, +{self.megabytes:.0f} MB"


def run_once(work: Work) -> Run:
    gc.collect()
    before = _reset_peak()
    started = time.perf_counter()
    result = work()
    seconds = time.perf_counter() - started
    del result  # Only now, so that freeing it is not timed.
    return Run(seconds, max(peak_megabytes() - before, 0))


def best_runs(*works: Work) -> list[Run]:
    """Each work's best run. They take turns, so noise hits all alike; round one is the warm-up."""
    rounds: list[list[Run]] = []
    started = time.perf_counter()
    while len(rounds) < MIN_ROUNDS or (
        len(rounds) <= MAX_ROUNDS and time.perf_counter() - started < BUDGET_SECONDS
    ):
        rounds.append([run_once(work) for work in works])
    return [min(runs) for runs in zip(*rounds[1:], strict=True)]


def race(measure: str, ours: Work, peer_name: str, peer: Work) -> Line:
    """How many times faster ours is."""
    our_run, peer_run = best_runs(ours, peer)
    ratio = peer_run.seconds / our_run.seconds
    return Line(measure, str(our_run), f"{peer_name}: {peer_run}", f"{ratio:.1f}x")


def peak_megabytes() -> float:
    if sys.platform != "linux":
        return float("nan")
    return int(re.findall(r"VmHWM:\s+(\d+)", Path("/proc/self/status").read_text())[0]) / 1024


def _reset_peak() -> float:
    if sys.platform == "linux":
        ctypes.CDLL(None).malloc_trim(0)  # Or memory freed by the last run would hide this one's.
        Path("/proc/self/clear_refs").write_text("5")
    return peak_megabytes()
