"""`Reader`: files, folders and standard input become records."""

import io
import sys
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Any

from wenheng.core.atomic import StrPath
from wenheng.core.decoding import codec_name
from wenheng.core.errors import InputError, check_choice
from wenheng.core.foreign_errors import os_reason
from wenheng.core.messages import tr
from wenheng.files.column_choice import NAME_LABEL, ColumnChoice, column_error
from wenheng.files.columns import text_cells
from wenheng.files.read.delimited import read_delimited
from wenheng.files.read.documents import line_records, whole_document
from wenheng.files.read.finding import STDIN, InputFile, find_files, readable_name
from wenheng.files.read.formats import INPUT_FORMATS, TABLE_FORMATS, find_format, is_document_name
from wenheng.files.read.grid import OpenTable, RowBlock
from wenheng.files.read.skipping import UnreadableFileWarning
from wenheng.files.read.source import Source
from wenheng.files.read.tables import table_parts
from wenheng.files.records import Part, Preview, Records, in_file

Paths = StrPath | Iterable[StrPath]

# Small files are gathered into batches of about this size.
BATCH_BYTES = 1 << 19
_MIN_FILE_BYTES = 1 << 9


@dataclass(frozen=True, kw_only=True)
class Reader(ColumnChoice):
    """Reads documents and tables. With no arguments, it works out each file for itself.

    Args:
        text_columns: The columns that hold the text, by name or by number from 1.
        id_column: The column of ids.
        label_column: The column of labels.
        other_columns: Further columns that the caller uses, which no note calls left out.
        labelled: Whether labels are needed: from a column, or from a folder for each class.
        paired: Whether each row holds two texts.
        names_optional: Whether a file may lack the columns and the sheet that are named here.
        lines: Whether each line of a document is a record of its own.
        header: Whether tables have a header.
        sheet: A workbook's sheet, by name or by number from 1; or `*` for all of them.
        encoding: The encoding of text files.
        format: One of `INPUT_FORMATS`, whatever the extension says.
        max_unpacked: A lower limit on the bytes that a file unpacks to, as for uploads.
    """

    lines: bool = False
    sheet: str | None = None
    encoding: str | None = None
    format: str | None = None
    max_unpacked: int | None = None

    def __post_init__(self) -> None:
        if isinstance(self.text_columns, str):
            object.__setattr__(self, "text_columns", (self.text_columns,))
        if self.encoding:
            codec_name(self.encoding)
        if self.format:
            check_choice("Reader.format", self.format, INPUT_FORMATS)

    def read(self, paths: Paths) -> Records:
        """Every record of these files and folders at once. `-` is standard input."""
        return Records.join(self.batches(paths))

    def read_bytes(self, data: bytes, name: str) -> Records:
        """The records of a file that is already in memory, such as an upload."""
        with self._source(io.BufferedReader(io.BytesIO(data)), name) as source:
            parts = self._parts(source, in_class_folder=False)
            return Records([self._labelled(part, "") for part in parts])

    def batches(
        self, paths: Paths, progress: Callable[[float | None], None] | None = None
    ) -> Iterator[Records]:
        """The same records, about a megabyte at a time. `progress` gets the fraction read.

        A file in a folder, or one document among several, that cannot be read is skipped with an
        `UnreadableFileWarning`. Any other raises `InputError`.
        """
        named, files = _found(paths)
        total, done, unreadable = sum(file.size for file in files), 0, 0
        several = len(files) > 1
        # Documents outside class folders all lack labels, so one error is enough.
        strict = not several or (
            self.labelled and all(is_document_name(f.name) and not f.subfolder for f in files)
        )
        batch: list[Part] = []
        size = 0
        for file in files:
            label = self._folder_label(file, several, len(named) > 1) if self.labelled else ""
            try:
                with self._opened(file) as source:
                    for part in self._parts(source, in_class_folder=bool(file.subfolder)):
                        if progress:
                            progress((done + source.bytes_read) / total if total else None)
                        part = self._labelled(part, label)
                        batch.append(replace(part, file=file.path, one_of_several=several))
                        size += max(
                            source.size, source.unpacked, source.record_bytes, _MIN_FILE_BYTES
                        )
                        if size >= BATCH_BYTES:
                            yield Records(batch)
                            batch, size = [], 0
            except InputError as error:
                if strict or not (file.folder or is_document_name(file.name)):
                    raise
                warnings.warn(UnreadableFileWarning(error), stacklevel=2)
                unreadable += 1
            done += file.size
        if files and unreadable == len(files):
            raise InputError("none of the {count} files could be read", count=unreadable)
        if batch:
            yield Records(batch)

    def preview(self, paths: Paths, rows: int = 5) -> Preview:
        """The start of the first readable file. An unclear sheet or column is no error here."""
        files, errors = _found(paths)[1], []
        for file in files:
            try:
                with self._opened(file) as source:
                    return self._preview(source, file, rows)._replace(files=len(files))
            except InputError as error:
                errors.append(error)
        raise errors[0] if errors else InputError("there is no file to read")

    def _preview(self, source: Source, file: InputFile, rows: int) -> Preview:
        format_ = self._format(source, in_class_folder=bool(file.subfolder))
        table, roles, columns = OpenTable(source.name, ()), None, {}
        if format_ in TABLE_FORMATS:
            table = next(iter(self._tables(source, format_)), table)
            columns = next((block.columns for block in table.blocks if block.columns), {})
            with suppress(InputError):
                roles = self.roles(columns)
        else:
            part = next(self._document_parts(source, format_))
            columns, roles = part.columns, part.roles
        cells = (text_cells(column[:rows]) for column in columns.values())
        first = list(map(list, zip(*cells, strict=True)))
        has_header = format_ in TABLE_FORMATS and (not table.header or bool(table.header.cells))
        layout = format_ in TABLE_FORMATS, has_header, table.sheet, table.sheets
        return Preview(1, source.name, list(columns), first, roles, *layout)

    @contextmanager
    def _opened(self, file: InputFile) -> Iterator[Source]:
        try:
            opened: Any = (
                nullcontext(sys.stdin.buffer) if file.path == STDIN else file.path.open("rb")
            )
            with opened as stream, self._source(stream, file.name) as source:
                yield source
        except OSError as error:
            raise InputError(
                "cannot read {path}: {reason}", path=file.name, reason=os_reason(error)
            ) from None

    @contextmanager
    def _source(self, stream: io.BufferedReader, name: str) -> Iterator[Source]:
        """Every error within it is given the file's name."""
        source = None
        try:
            yield (source := Source(stream, name, self.encoding, self.max_unpacked))
        except InputError as error:
            raise in_file(source.place if source else name, error) from error

    def _folder_label(self, file: InputFile, several: bool, several_named: bool) -> str:
        """The class that a file's place gives it: a subfolder, a named folder, or its own name."""
        if file.subfolder or not several:
            return file.subfolder
        if self.lines and not (file.folder and several_named):
            return readable_name(file.path.name.partition(".")[0])
        if file.folder and not several_named:
            return ""
        return (
            readable_name(file.path.absolute().parent.name) if is_document_name(file.name) else ""
        )

    def _labelled(self, part: Part, label: str) -> Part:
        if not self.labelled or part.roles.label:
            return part
        if label:
            return replace(part, folder_labels=[label] * len(part))
        if part.numbers is None or list(part.columns) == ["text"]:
            raise InputError(
                "it has no labels; use a table with a label column, lines of "
                "text<TAB>label, or a folder for each class"
            )
        problem = tr("cannot tell which column holds the labels")
        raise column_error(problem, list(part.columns), NAME_LABEL)

    def _format(self, source: Source, *, in_class_folder: bool) -> str:
        bare_tables = (self.labelled or self.paired) and not in_class_folder
        return self.format or find_format(source, self, lines=self.lines, bare_tables=bare_tables)

    def _parts(self, source: Source, *, in_class_folder: bool) -> Iterator[Part]:
        format_ = self._format(source, in_class_folder=in_class_folder)
        if format_ not in TABLE_FORMATS:
            return self._document_parts(source, format_)
        tables = list(self._tables(source, format_))
        if len(tables) > 1 and self.sheet != "*":
            raise InputError(
                "it has the sheets {names}",
                names=", ".join(table.sheet for table in tables),
                advice="choose one with {sheet}, or all with {sheet:='*'}",
            )
        return (part for table in tables for part in table_parts(table, source, self))

    def _document_parts(self, source: Source, format_: str) -> Iterator[Part]:
        if self.paired:
            raise InputError("pairs need a table with two columns of text")
        if self.lines or format_ == "fasttext":
            return line_records(source, format_, labelled=self.labelled)
        return iter([whole_document(source, format_)])

    def _tables(self, source: Source, format_: str) -> Iterable[OpenTable]:
        """Each format's library is loaded only when a file needs it."""
        if format_ in ("xlsx", "html table"):
            from wenheng.files.read.sheets import read_workbook

            return read_workbook(source, self.sheet, self, is_page=format_ != "xlsx")
        if format_ == "parquet":
            from wenheng.files.read.parquet import read_parquet

            return [OpenTable(source.name, map(RowBlock, read_parquet(source)))]
        if format_ in ("json", "jsonl"):
            from wenheng.files.read.json_tables import read_json

            return [OpenTable(source.name, map(RowBlock, read_json(source, self)))]
        return [read_delimited(source, "," if format_ == "csv" else "\t", self)]


def _found(paths: Paths) -> tuple[list[Path], list[InputFile]]:
    named = [Path(path) for path in ([paths] if isinstance(paths, str | PathLike) else paths)]
    files = list(find_files(named))
    if named and not files:
        raise InputError("there is no file to read in {paths}", paths=", ".join(map(str, named)))
    return named, files
