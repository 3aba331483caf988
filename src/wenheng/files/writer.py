"""`Writer`: results go to a file or to standard output."""

import csv
import sys
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from wenheng.atomic import StrPath, replacing
from wenheng.files.columns import Table, flat, nested, readable, values
from wenheng.files.records import Records
from wenheng.threads import map_threads

FORMATS = ("table", "csv", "tsv", "jsonl", "json", "xlsx", "parquet", "text")


@dataclass(frozen=True)
class Writer:
    """Writes results to `path`, or to standard output."""

    path: StrPath | None = None
    format: str | None = None

    @property
    def kind(self) -> str:
        """The format in use."""
        return self.format or (Path(self.path).suffix[1:] if self.path else "table")

    @property
    def nests(self) -> bool:
        """Whether a cell may hold a list or a struct."""
        return self.kind in ("jsonl", "json", "parquet")

    def write(self, results: Table, *, beside: Records | None = None) -> None:
        """Write columns of equal length: on their own, or with a row for each record."""
        self._write([self._join(results, beside)])

    def write_rows(self, records: Records) -> None:
        """Write records back as they were read."""
        self._write([records.own_columns()])

    def stream(self, batches: Iterable[Records], work: Callable[[Records], Table]) -> None:
        """Write `work`'s columns beside each batch. `work` runs on several threads at once."""
        self._write(map_threads(lambda batch: self._join(work(batch), batch), batches))

    def _join(self, results: Table, records: Records | None) -> Table:
        own = {**records.own_columns(), "id": records.ids} if records is not None else {}
        return own | {name: (nested if self.nests else flat)(c) for name, c in results.items()}

    def _write(self, tables: Iterable[Table]) -> None:
        import msgspec

        with ExitStack() as stack:
            out = sys.stdout
            if self.path:
                draft = stack.enter_context(replacing(self.path))
                out = stack.enter_context(draft.open("w", encoding="utf-8", newline=""))
            rows = csv.writer(out, "excel" if self.kind == "csv" else "excel-tab")
            for number, table in enumerate(tables):
                if not number and not self.nests:
                    rows.writerow(table)
                for row in zip(*map(values, table.values()), strict=True):
                    if self.nests:
                        line = msgspec.json.encode(dict(zip(table, row, strict=True)))
                        print(line.decode(), file=out)
                    else:
                        rows.writerow(map(readable, row))
