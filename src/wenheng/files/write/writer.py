"""`Writer`: results go to a file or to standard output."""

import shutil
import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO, Any, NamedTuple

from wenheng.core.atomic import StrPath
from wenheng.core.errors import InputError, check_choice
from wenheng.core.messages import tr
from wenheng.core.threads import map_threads
from wenheng.files.columns import Table, row_count, values
from wenheng.files.records import Records
from wenheng.files.write import joining
from wenheng.files.write.cells import flat, nested, readable
from wenheng.files.write.destination import destination, stdout_is_file
from wenheng.files.write.overwriting import check_not_among
from wenheng.files.write.terminal import aligned, harmless

FORMATS = ("table", "csv", "tsv", "xlsx", "jsonl", "json", "parquet", "text")
_EXTENSIONS = {f".{name}": name for name in FORMATS[1:-1]} | {".ndjson": "jsonl", ".txt": "text"}
# Delimited text is made in several copies, so a long table goes a part at a time.
_PART_ROWS = 1 << 14


class _Encoding(NamedTuple):
    """`prepare` runs on any thread, a table at a time. `write` takes its results in order."""

    prepare: Callable[[Table], Any]
    write: Callable[[Iterable[Any], IO[bytes]], object]
    seekable: bool = False


@dataclass(frozen=True)
class Writer:
    """Writes results to `path`, which appears whole or not at all; or else to standard output.

    Args:
        path: The file, whose extension gives the format.
        format: One of `FORMATS`, whatever the extension says. Standard output's is `table`.

    Results are a dict of columns of equal length: lists, NumPy arrays or Arrow arrays. A cell may
    be a list, a dict, a dataclass or a named tuple.
    """

    path: StrPath | None = None
    format: str | None = None

    def __post_init__(self) -> None:
        if str(self.path) == "-":
            object.__setattr__(self, "path", None)
        if self.format is not None:
            check_choice("format", self.format, FORMATS)
        elif self.path is not None and Path(self.path).suffix.lower() not in _EXTENSIONS:
            raise InputError(
                "cannot tell the format of {path}",
                path=self.path,
                advice=tr(
                    "end it in one of {extensions}, or pass {format}",
                    extensions=", ".join(_EXTENSIONS),
                    format="{format}",
                ),
            )
        if self.kind in ("xlsx", "parquet") and self._on_screen:
            raise InputError(
                "{format} is not for a terminal",
                format=self.kind,
                advice="name a file with {path}",
            )

    @property
    def kind(self) -> str:
        """The format in use."""
        return self.format or (
            _EXTENSIONS[Path(self.path).suffix.lower()] if self.path else "table"
        )

    @property
    def nests(self) -> bool:
        """Whether a cell may hold a list or a struct."""
        return self.kind in ("jsonl", "json", "parquet")

    def write(self, results: Table, *, beside: Records | None = None) -> None:
        """Write a table on its own, or with a row `beside` each record."""
        if beside is not None:
            self.stream([beside], lambda _: results)
        elif self.kind in ("csv", "tsv"):
            table = self._shaped(results)
            starts = range(0, row_count(table) or 1, _PART_ROWS)
            parts = ({name: table[name][at : at + _PART_ROWS] for name in table} for at in starts)
            self._write(parts, dict)
        else:
            self.write_parts([results])

    def write_parts(self, tables: Iterable[Table]) -> None:
        """Write one table of its own that is too long to hold at once."""
        self._write(tables, lambda table: self._text_rows(self._shaped(table)))

    def write_rows(self, records: Records) -> None:
        """Write records back as they were read."""

        def rows(records: Records) -> Table:
            if self.kind == "text":
                return self._text_rows({"text": records.texts}, records)
            return (
                joining.for_screen(records, {}) if self.kind == "table" else records.own_columns()
            )

        self._write(self._checked([records]), rows)

    def stream(self, batches: Iterable[Records], work: Callable[[Records], Table]) -> None:
        """Write `work`'s columns beside each batch, while further batches are read and worked on.

        `work` runs on several threads at once.
        """
        join = {"table": joining.for_screen, "json": joining.for_json, "jsonl": joining.for_json}

        def rows(records: Records) -> Table:
            results = self._shaped(work(records), len(records))
            if self.kind == "text":
                return self._text_rows(results, records)
            return join.get(self.kind, joining.for_sheet)(records, results)

        self._write(self._checked(batches), rows)

    @property
    def _on_screen(self) -> bool:
        return self.path is None and sys.stdout.isatty()

    def _checked(self, batches: Iterable[Records]) -> Iterator[Records]:
        """With no batch at all, an empty one gives the results' header."""
        batch = None
        for batch in batches:
            if self.path is not None:
                check_not_among(Path(self.path), {part.file for part in batch.parts if part.file})
            yield batch
        if batch is None:
            yield Records()

    def _shaped(self, results: Table, rows: int | None = None) -> Table:
        rows = row_count(results) if rows is None else rows
        for name, column in results.items():
            if len(column) != rows:
                raise InputError(
                    "the column {name!r} has {found} rows, not {rows}",
                    name=name,
                    found=len(column),
                    rows=rows,
                )
        return {name: (nested if self.nests else flat)(cells) for name, cells in results.items()}

    def _text_rows(self, table: Table, records: Records | None = None) -> Table:
        """In plain text a row is one line, with tabs between cells. A document keeps its lines."""
        if self.kind != "text":
            return table
        columns = [list(map(readable, values(column))) for column in table.values()]
        if len(columns) > 1:
            columns = [[cell.replace("\t", " ") for cell in column] for column in columns]
        lines = list(map("\t".join, zip(*columns, strict=True)))
        if records and all(part.numbers is None for part in records.parts):
            return {"line": [line.removesuffix("\n") for line in lines]}
        return {"line": [line.replace("\n", " ") for line in lines]}

    def _write(self, items: Iterable[Any], rows: Callable[[Any], Table]) -> None:
        prepare, write, seekable = self._encoding()
        with destination(None if self.path is None else Path(self.path), seekable=seekable) as out:
            write(map_threads(lambda item: prepare(rows(item)), items), out)

    def _encoding(self) -> _Encoding:
        """Each format's library is loaded only when it is asked for."""
        if self.kind == "table":
            return _Encoding(dict, self._write_aligned)
        if self.kind == "text":
            return _Encoding(self._encode_text, _write_blocks)
        if self.kind in ("jsonl", "json"):
            from wenheng.files.write.json_lines import encode_lines, write_array

            return _Encoding(encode_lines, _write_blocks if self.kind == "jsonl" else write_array)
        if self.kind == "xlsx":
            from wenheng.files.write.xlsx import write_workbook

            return _Encoding(dict, write_workbook, seekable=True)
        from wenheng.files.write import arrow

        if self.kind == "parquet":
            return _Encoding(arrow.parquet_table, arrow.write_parquet, seekable=True)
        write = partial(
            arrow.write_delimited,
            delimiter="," if self.kind == "csv" else "\t",
            bom=self.path is not None or stdout_is_file(),
        )
        return _Encoding(arrow.spreadsheet_table, write, seekable=True)

    def _write_aligned(self, tables: Iterable[Table], out: IO[bytes]) -> None:
        width = shutil.get_terminal_size().columns if self._on_screen else None
        _write_blocks(map(str.encode, aligned(tables, width)), out)

    def _encode_text(self, table: Table) -> bytes:
        text = "\n".join([*table["line"], ""])
        # A pipe often ends at a terminal too.
        return (harmless(text) if self.path is None else text).encode()


def _write_blocks(blocks: Iterable[bytes], out: IO[bytes]) -> None:
    for block in blocks:
        out.write(block)
