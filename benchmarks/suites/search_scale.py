"""An index of a million headlines."""

import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.corpora import Corpora
from benchmarks.measure import Line, best_runs, run_once
from benchmarks.processes import COMMAND, run_python
from wenheng import Index

DOCUMENTS = 1_000_000


def run(corpora: Corpora) -> Iterator[Line]:
    texts = corpora.headlines(DOCUMENTS)
    queries = texts[:100_000:50]
    with TemporaryDirectory() as scratch:
        small, large = (Index(Path(scratch, name), create=True) for name in ("small", "large"))
        small.add(range(len(texts[:1000])), texts[:1000])
        small.search(queries[0])
        build = run_once(lambda: large.add(range(len(texts)), texts))
        yield Line(f"build an index of {len(texts):,} headlines", str(build))
        text_megabytes = sum(len(text.encode()) for text in texts) / 1e6
        size = f"{large.info().bytes / 1e6:.0f} MB, with its {text_megabytes:.0f} MB of text"
        yield Line("size on disk", size)

        opening = best_runs(lambda: len(Index(large.path)), lambda: len(Index(small.path)))
        yield Line("open", str(opening[0]), f"our index of 1,000: {opening[1]}")
        first = run_once(lambda: large.search(queries[0]))
        yield Line("first query, which verifies the segments", str(first))

        milliseconds = []
        for query in queries:
            started = time.perf_counter()
            large.search(query)
            milliseconds.append(1000 * (time.perf_counter() - started))
        median, slow = np.percentile(milliseconds, (50, 99))
        yield Line("one query", f"median {median:.2f} ms, 99th percentile {slow:.2f} ms")
        yield Line("replace one document", str(best_runs(lambda: large.add([7], ["绿茶"]))[0]))
        command = run_python(COMMAND, "search", large.path, queries[0])
        yield Line("`wenheng search`, the whole process", str(command))
