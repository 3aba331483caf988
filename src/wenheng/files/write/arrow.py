"""CSV, TSV and Parquet. A later batch may bring a new column, or other types, and none is lost."""

import codecs
import csv
import io
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from itertools import chain
from typing import IO, Any

import msgspec
import pyarrow as pa
import pyarrow.compute as pc

from wenheng.core.errors import InputError
from wenheng.files import limits
from wenheng.files.columns import (
    FORMULA_START,
    Column,
    Table,
    cell_text,
    is_arrow,
    plain_value,
    values,
)
from wenheng.files.read.spool import Spool

_NEGATIVE_NUMBER = r"^-\d+(\.\d+)?([eE][-+]?\d+)?%?$"
_CONVERSION_ERRORS = (pa.ArrowException, OverflowError, TypeError)


def to_arrow(column: Column) -> Any:
    """A column of one type keeps it. One of mixed types becomes text, which holds anything."""
    if is_arrow(column):
        return column
    cells = values(column)
    kinds = set(map(type, cells)) - {type(None)}
    try:
        if kinds == {str}:
            return pa.array(cells, pa.string())
        if any(kind.__module__ not in ("builtins", "datetime", "decimal") for kind in kinds) or (
            kinds & {list, tuple, dict}
        ):
            return pa.array(msgspec.to_builtins(cells, enc_hook=plain_value, str_keys=True))
        if len(kinds) <= 1 or kinds == {int, float}:
            return pa.array(cells)
    except _CONVERSION_ERRORS:
        pass
    return _as_text(cells)


def _as_text(column: Column) -> Any:
    return pa.array([None if c is None else cell_text(c) for c in values(column)], pa.string())


def spreadsheet_table(table: Table) -> Any:
    """Numbers, and text that no spreadsheet will run."""
    return pa.table({name: _spreadsheet_column(column) for name, column in table.items()})


def _spreadsheet_column(column: Column) -> Any:
    array = to_arrow(column)
    if pa.types.is_integer(array.type):
        return array
    if pa.types.is_floating(array.type):
        return pc.if_else(pc.is_nan(array), None, array)
    if array.type not in (pa.string(), pa.large_string()):
        array = _as_text(column)
    risky = pc.match_substring_regex(array, f"^{FORMULA_START}")
    if not pc.any(risky).as_py():
        return array
    risky = pc.and_not(risky, pc.match_substring_regex(array, _NEGATIVE_NUMBER))
    return pc.if_else(risky, pc.utf8_replace_slice(array, 0, 0, "'"), array)


def write_delimited(tables: Iterable[Any], out: IO[bytes], delimiter: str, *, bom: bool) -> None:
    """Write `spreadsheet_table`s. Without the BOM, Excel reads UTF-8 as the local code page."""
    names: list[str] = []
    widened = False
    out.write(codecs.BOM_UTF8 * bom)
    for table in tables:
        new = [name for name in table.column_names if name not in names]
        if new and not names:
            out.write(_row_bytes(_header(new), delimiter))
        widened |= bool(new and names)
        names += new
        present = dict(zip(table.column_names, table.columns, strict=True))
        blank = pa.nulls(len(table), pa.string())
        _write_rows(pa.table([present.get(name, blank) for name in names], names), out, delimiter)
    if widened:
        _widen(out, names, delimiter, bom)


def _header(names: list[str]) -> list[str]:
    return values(_spreadsheet_column(names))


def _row_bytes(cells: list[str], delimiter: str) -> bytes:
    line = io.StringIO()
    csv.writer(line, delimiter=delimiter).writerow(cells)
    return line.getvalue().removesuffix("\r\n").encode() + b"\n"


def _write_rows(table: Any, out: IO[bytes], delimiter: str) -> None:
    from pyarrow.csv import WriteOptions, write_csv

    # Arrow quotes all text or none. Tools such as `cut` want a TSV with none, where that is safe.
    for quoting in ("none", "needed") if delimiter == "\t" else ("needed",):
        rows = pa.BufferOutputStream()
        try:
            options = WriteOptions(include_header=False, delimiter=delimiter, quoting_style=quoting)
            write_csv(table, rows, options)
        except pa.ArrowInvalid:
            if quoting == "needed":
                raise
        else:
            out.write(rows.getvalue())
            return


def _widen(out: IO[bytes], names: list[str], delimiter: str, bom: bool) -> None:
    """Write the file again, under its full header."""
    csv.field_size_limit(max(csv.field_size_limit(), limits.WHOLE_FILE_BYTES))
    with _taken_back(out) as narrow:
        rows = csv.reader(io.TextIOWrapper(narrow, "utf-8-sig", newline=""), delimiter=delimiter)
        next(rows)
        out.write(codecs.BOM_UTF8 * bom)
        for row in chain([_header(names)], rows):
            out.write(_row_bytes(row + [""] * (len(names) - len(row)), delimiter))


@contextmanager
def _taken_back(out: IO[bytes]) -> Iterator[IO[bytes]]:
    """What was written so far, which leaves `out` empty."""
    with tempfile.TemporaryFile() as copy:
        out.seek(0)
        shutil.copyfileobj(out, copy)
        out.seek(0)
        out.truncate()
        copy.seek(0)
        yield copy


def parquet_table(table: Table) -> Any:
    return pa.table({name: to_arrow(column) for name, column in table.items()})


def write_parquet(tables: Iterable[Any], out: IO[bytes]) -> None:
    """A file has one schema. Once it must widen, the rest waits, and all is written again."""
    from pyarrow import parquet

    rest = iter(tables)
    first = next(rest, pa.table({}))
    schema = first.schema
    try:
        with closing(Spool()) as waiting:
            with parquet.ParquetWriter(out, schema) as writer:
                for table in chain([first], rest):
                    schema = _unified(schema, table.schema)
                    if schema == first.schema:
                        writer.write_table(_conformed(table, schema))
                    else:
                        waiting.add(table)
            if waiting:
                with _taken_back(out) as narrow, parquet.ParquetWriter(out, schema) as writer:
                    file = parquet.ParquetFile(narrow)
                    for table in chain(
                        map(file.read_row_group, range(file.num_row_groups)), waiting
                    ):
                        writer.write_table(_conformed(table, schema))
    except pa.ArrowException as error:
        raise InputError(
            "Parquet cannot hold these columns ({reason}); write .jsonl", reason=error
        ) from error


def _unified(known: Any, new: Any) -> Any:
    fields = {field.name: field for field in known}
    for field in new:
        pair = [pa.schema([fields.get(field.name, field)]), pa.schema([field])]
        try:
            fields[field.name] = pa.unify_schemas(pair, promote_options="permissive").field(0)
        except _CONVERSION_ERRORS:
            fields[field.name] = pa.field(field.name, pa.string())
    return pa.schema(fields.values())


def _conformed(table: Any, schema: Any) -> Any:
    columns = []
    for field in schema:
        column = table[field.name] if field.name in table.column_names else pa.nulls(len(table))
        if column.type != field.type:
            to_text = field.type == pa.string()
            column = _as_text(column) if to_text else pa.array(values(column), field.type)
        columns.append(column)
    return pa.table(columns, schema=schema)
