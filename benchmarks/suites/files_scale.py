"""The peak memory of each streaming command, on a file and on one ten times its size."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.corpora import Corpora
from benchmarks.measure import Line
from benchmarks.table_files import JOBS, mixed_texts, run_job, train_model, write_table

MEGABYTES = (100, 1000)


def run(corpora: Corpora) -> Iterator[Line]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        model = train_model(corpora, folder)
        tables = [write_table(folder / f"{n}.csv", mixed_texts(corpora, n)) for n in MEGABYTES]
        for job in JOBS:
            small, large = (run_job(job, table, model) for table in tables)
            yield Line(
                f"`{job}`, peak memory of the whole process on {MEGABYTES[1]:,} MB of CSV",
                f"{large.megabytes:.0f} MB in {large.seconds:.3g} s",
                f"on {MEGABYTES[0]} MB: {small.megabytes:.0f} MB",
                f"{large.megabytes / small.megabytes:.2f}x the memory",
            )
