"""Measuring whole processes: start-up time and peak memory."""

import os
import subprocess
import sys
import time
from pathlib import Path

from benchmarks.measure import Run

ROOT = Path(__file__).parents[1]
# The process reports its own peak: the figure that its parent can ask for counts the parent's too.
_REPORT_PEAK = """
import atexit, sys
from benchmarks.measure import peak_megabytes
atexit.register(lambda: print(peak_megabytes(), file=sys.stderr))
"""
COMMAND = "from wenheng.cli import main; sys.exit(main())"
SHORT_FILE = "examples/essays/01.txt"
# In order, since later ones read what earlier ones wrote to a folder.
EXAMPLE_COMMANDS = (
    f"segment {SHORT_FILE}",
    "idf examples/news.jsonl -o {}/news.idf",
    "words examples/news.jsonl",
    "topics examples/reviews.csv",
    "keywords examples/news.jsonl",
    "compare examples/essays",
    "duplicates examples/headlines.csv",
    "copies examples/essays",
    "index add {}/index examples/news.jsonl",
    "search {}/index 固态电池",
    "train examples/labelled.csv -o {}/topics.model",
    "classify {}/topics.model examples/new.csv",
    "label examples/new.csv --examples examples/labelled.csv",
    "evaluate examples/labelled.csv",
)


def run_python(code: str, *arguments: object, **environment: object) -> Run:
    """Run code in a new interpreter. The memory is the whole process's."""
    started = time.perf_counter()
    finished = subprocess.run(
        [sys.executable, "-c", _REPORT_PEAK + code, *map(str, arguments)],
        env=os.environ | {name: str(value) for name, value in environment.items()},
        cwd=ROOT,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
        check=True,
    )
    return Run(time.perf_counter() - started, float(finished.stderr.split()[-1]))
