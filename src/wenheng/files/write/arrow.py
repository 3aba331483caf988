"""CSV, TSV and Parquet. A later batch may bring a new column, or other types, and none is lost."""

import codecs
import csv
import io
from contextlib import suppress
from functools import reduce
from typing import IO, Any

import msgspec
import pyarrow as pa
import pyarrow.compute as pc

from wenheng.core.errors import InputError
from wenheng.files.columns import Column, Table, cell_text, is_arrow, plain_value, values
from wenheng.files.spool import Spool

_FORMULA = r"^[\s\x{3000}]*[=+\-@＝＋－＠]"
_NEGATIVE_NUMBER = r"^-\d+(\.\d+)?([eE][-+]?\d+)?%?$"
_CONVERSION_ERRORS = (pa.ArrowException, OverflowError, TypeError)


def to_arrow(column: Column) -> Any:
    """A column of one type keeps it. One of mixed types becomes text, which holds anything."""
    if is_arrow(column):
        return column
    cells = values(column)
    kinds = set(map(type, cells)) - {type(None)}
    with suppress(*_CONVERSION_ERRORS):
        if kinds == {str}:
            return pa.array(cells, pa.string())
        if any(kind.__module__ not in ("builtins", "datetime", "decimal") for kind in kinds) or (
            kinds & {list, tuple, dict}
        ):
            return pa.array(msgspec.to_builtins(cells, enc_hook=plain_value, str_keys=True))
        if len(kinds) <= 1 or kinds == {int, float}:
            return pa.array(cells)
    return _as_text(cells)


def _as_text(column: Column) -> Any:
    return pa.array([None if c is None else cell_text(c) for c in values(column)], pa.string())


def spreadsheet_table(table: Table) -> Any:
    """Numbers, and text that no spreadsheet will run."""
    return pa.table({name: _spreadsheet_column(column) for name, column in table.items()})


def _spreadsheet_column(column: Column) -> Any:
    array = to_arrow(column)
    if pa.types.is_integer(array.type) or pa.types.is_floating(array.type):
        return array
    if array.type not in (pa.string(), pa.large_string()):
        array = _as_text(column)
    risky = pc.match_substring_regex(array, _FORMULA)
    if not pc.any(risky).as_py():
        return array
    risky = pc.and_not(risky, pc.match_substring_regex(array, _NEGATIVE_NUMBER))
    return pc.if_else(risky, pc.utf8_replace_slice(array, 0, 0, "'"), array)


def write_delimited(tables: Spool, out: IO[bytes], delimiter: str, *, bom: bool) -> None:
    """Write `spreadsheet_table`s. Without the BOM, Excel reads UTF-8 as the local code page."""
    names = list(dict.fromkeys(name for table in tables for name in table.column_names))
    out.write(codecs.BOM_UTF8 * bom)
    if names:
        header = io.StringIO()
        csv.writer(header, delimiter=delimiter).writerow(values(_spreadsheet_column(names)))
        out.write(header.getvalue().removesuffix("\r\n").encode() + b"\n")
    for table in tables:
        out.write(_row_bytes(pa.table([_column(table, name) for name in names], names), delimiter))


def _row_bytes(table: Any, delimiter: str) -> Any:
    from pyarrow.csv import WriteOptions, write_csv

    def quoted(style: str) -> Any:
        rows = pa.BufferOutputStream()
        options = WriteOptions(include_header=False, delimiter=delimiter, quoting_style=style)
        write_csv(table, rows, options)
        return rows.getvalue()

    # Arrow quotes all text or none. Tools such as `cut` want a TSV with none, where that is safe.
    if delimiter == "\t":
        with suppress(pa.ArrowInvalid):
            return quoted("none")
    return quoted("needed")


def parquet_table(table: Table) -> Any:
    return pa.table({name: to_arrow(column) for name, column in table.items()})


def write_parquet(tables: Spool, out: IO[bytes]) -> None:
    """Write `parquet_table`s under one schema that holds them all."""
    from pyarrow import parquet

    schema = reduce(_unified, (table.schema for table in tables), pa.schema([]))
    try:
        with parquet.ParquetWriter(out, schema) as writer:
            for table in tables:
                columns = [_as_type(_column(table, field.name), field.type) for field in schema]
                writer.write_table(pa.table(columns, schema=schema))
    except pa.ArrowException as error:
        raise InputError(f"Parquet cannot hold these columns ({error}); write .jsonl") from error


def _unified(known: Any, new: Any) -> Any:
    fields = {field.name: field for field in known}
    for field in new:
        pair = [pa.schema([fields.get(field.name, field)]), pa.schema([field])]
        try:
            fields[field.name] = pa.unify_schemas(pair, promote_options="permissive").field(0)
        except _CONVERSION_ERRORS:
            fields[field.name] = pa.field(field.name, pa.string())
    return pa.schema(fields.values())


def _column(table: Any, name: str) -> Any:
    return table[name] if name in table.column_names else pa.nulls(len(table), pa.string())


def _as_type(column: Any, kind: Any) -> Any:
    if column.type == kind:
        return column
    return _as_text(column) if kind == pa.string() else pa.array(values(column), kind)
