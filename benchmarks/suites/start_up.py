"""Whole processes on small files: the first use of each command, and a warm run of it."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.corpora import Corpora
from benchmarks.measure import Line
from benchmarks.processes import COMMAND, EXAMPLE_COMMANDS, SHORT_FILE, run_python

_JIEBA = """
import jieba.analyse
print(jieba.analyse.extract_tags(open(sys.argv[1], encoding="utf-8").read(), 10))
"""
_BARE_NUMBA = """
import numba
@numba.njit(cache=True)
def add(a, b):
    return a + b
add(1, 2)
"""


def run(corpora: Corpora) -> Iterator[Line]:
    with tempfile.TemporaryDirectory() as folder:
        for number, command in enumerate(("--help", *EXAMPLE_COMMANDS)):
            arguments = [word.format(folder) for word in command.split()]
            empty_cache = {"WENHENG_CACHE": Path(folder, str(number)), "NUMBA_CACHE_DIR": ""}
            cold = run_python(COMMAND, *arguments, **empty_cache).seconds
            warm = min(run_python(COMMAND, *arguments, **empty_cache) for _ in range(3)).seconds
            yield Line(f"`{arguments[0]}`", f"{warm:.2f} s; the first run ever {cold:.1f} s")

        Path(folder, "bare.py").write_text(_BARE_NUMBA)
        works = (
            (COMMAND, "keywords", SHORT_FILE),
            (_JIEBA, SHORT_FILE),
            ("sys.path.append(sys.argv[1]); import bare", folder),
        )
        rounds = [[run_python(*work).seconds for work in works] for _ in range(6)]
        ours, *peers = map(min, zip(*rounds[1:], strict=True))
        for name, peer in zip(("jieba.analyse", "one cached Numba function"), peers, strict=True):
            ratio = f"{peer / ours:.1f}x"
            yield Line(
                "`keywords`, one short file", f"{ours:.2f} s", f"{name}: {peer:.2f} s", ratio
            )
