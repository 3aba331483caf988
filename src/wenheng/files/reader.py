"""`Reader`: files, folders and standard input become records."""

import csv
import io
import json
import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from wenheng.atomic import StrPath
from wenheng.decoding import decode, read_text
from wenheng.files.records import Part, Records
from wenheng.files.roles import ColumnChoice, Roles

Paths = StrPath | Iterable[StrPath]


class UnreadableFileWarning(UserWarning):
    """One file among several could not be read, and was left out."""


@dataclass(frozen=True, kw_only=True)
class Reader(ColumnChoice):
    """Reads documents and tables."""

    lines: bool = False
    encoding: str | None = None
    sheet: str | None = None
    header: bool | None = None
    format: str | None = None

    def read(self, paths: Paths) -> Records:
        """Every record of these files and folders at once. `-` is standard input."""
        return Records([part for batch in self.batches(paths) for part in batch.parts])

    def read_bytes(self, data: bytes, name: str) -> Records:
        """The records of a file that is already in memory, such as an upload."""
        return Records([self._part(decode(data, name, self.encoding), name)])

    def batches(
        self, paths: Paths, progress: Callable[[float | None], None] | None = None
    ) -> Iterator[Records]:
        """The same records, about a megabyte at a time."""
        for path in map(Path, [paths] if isinstance(paths, str | PathLike) else paths):
            if str(path) == "-":
                yield self.read_bytes(sys.stdin.buffer.read(), "stdin")
                continue
            for file in sorted(filter(Path.is_file, path.rglob("*"))) if path.is_dir() else [path]:
                yield Records([self._part(read_text(file, self.encoding), str(file))])

    def _part(self, text: str, name: str) -> Part:
        if name.endswith(".jsonl"):
            rows = [json.loads(line) for line in text.split("\n") if line.strip()]
        elif name.endswith((".csv", ".tsv")):
            dialect = "excel" if name.endswith(".csv") else "excel-tab"
            rows = list(csv.DictReader(io.StringIO(text), dialect=dialect))
        elif self.lines:
            rows = [{"text": line} for line in text.splitlines() if line.strip()]
        else:
            labels = [Path(name).parent.name]
            return Part(name, {"id": [name], "text": [text]}, Roles(("text",), "id"), None, labels)
        table = {key: [row.get(key) for row in rows] for key in rows[0]}
        return Part(name, table, self.roles(table, name), range(1, len(rows) + 1))
