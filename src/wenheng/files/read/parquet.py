"""Parquet, a few rows at a time."""

import io
from collections import deque
from collections.abc import Iterator
from functools import partial
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import parquet

from wenheng.files import limits
from wenheng.files.columns import Column, free_name
from wenheng.files.read.source import BLOCK_BYTES, ROW_TOO_LARGE, UNPACKS_TOO_LARGE, Source

_MAX_ROWS = 8192
# What a batch may take if each of its rows holds the longest values.
_WORST_BATCH_BYTES = 32 * BLOCK_BYTES
_SMALL_FILE_BYTES = 16 * limits.MEGABYTE

_open = partial(parquet.ParquetFile, buffer_size=BLOCK_BYTES, pre_buffer=False)


def read_parquet(source: Source) -> Iterator[dict[str, Column]]:
    with source.parsing("Parquet"):
        file = _open(source.whole)
        if source.size < _SMALL_FILE_BYTES and _size_is_unknown(file):
            source.parse_apart(
                "Parquet", "parquet:try_reading", source.data(), source.name, source.max_unpacked
            )
        yield from _tables(file, source)


def _size_is_unknown(file: Any) -> bool:
    """A list, or strings stored by their differences, can be any size whatever the footer says."""
    about = file.metadata
    chunks = (c for group in range(about.num_row_groups) for c in _chunks(about.row_group(group)))
    return any(column.max_repetition_level for column in file.schema) or any(
        "DELTA_BYTE_ARRAY" in chunk.encodings for chunk in chunks
    )


def try_reading(data: bytes, name: str, max_unpacked: int | None) -> None:
    source = Source(io.BufferedReader(io.BytesIO(data)), name, None, max_unpacked)
    deque(_tables(_open(source.whole), source), maxlen=0)


def _chunks(group: Any) -> list[Any]:
    return list(map(group.column, range(group.num_columns)))


def _tables(file: Any, source: Source) -> Iterator[dict[str, Column]]:
    about = file.metadata
    if not about.num_rows:
        yield {name: [] for name in file.schema_arrow.names}
    stored = sum(about.row_group(group).total_byte_size for group in range(about.num_row_groups))
    source.check(stored, source.room, UNPACKS_TOO_LARGE)
    strings = [c.path for c in file.schema if c.physical_type == "BYTE_ARRAY" and c.path == c.name]
    coded = _open(source.whole, metadata=about, read_dictionary=strings)
    for group in range(about.num_row_groups):
        rows = _batch_rows(coded, group, strings, source)
        for batch in file.iter_batches(rows, [group], use_threads=False):
            table: dict[str, Column] = {}
            for name, column in zip(batch.schema.names, batch.columns, strict=True):
                table[free_name(name, table)] = _plain(column)
            size = sum(column.nbytes for column in table.values())
            source.note_records(len(batch), len(table), size)
            source.check_cells(table, size)
            source.bytes_read = source.whole.tell()
            yield table


def _batch_rows(coded: Any, group: int, strings: list[str], source: Source) -> int:
    """A repeated text is stored once, in a dictionary, which comes whole with the first row."""
    about = coded.metadata.row_group(group)
    usual = about.total_byte_size / max(about.num_rows, 1)
    longest = sum(column.length for column in coded.schema if column.length > 0)
    names = [
        chunk.path_in_schema
        for chunk in _chunks(about)
        if chunk.path_in_schema in strings and any("DICTIONARY" in e for e in chunk.encodings)
    ]
    first = next(coded.iter_batches(1, [group], names, use_threads=False), None) if names else None
    for column in first.columns if first else ():
        if pa.types.is_dictionary(column.type) and len(column.dictionary):
            usual += column.dictionary.nbytes / len(column.dictionary)
            longest += pc.max(pc.binary_length(column.dictionary)).as_py()
    source.check(longest, min(limits.DOCUMENT_BYTES, source.whole_limit), ROW_TOO_LARGE)
    most = min(BLOCK_BYTES / (usual + 1), _WORST_BATCH_BYTES / (longest + 1))
    return min(1 + int(most), _MAX_ROWS)


def _plain(column: Column) -> Column:
    """A column whose cells Python can hold."""
    if pa.types.is_dictionary(column.type):
        return column.dictionary_decode()
    if "[ns" in str(column.type):
        try:
            column.to_pylist()
        except ValueError:  # Without pandas, Python has no type for a time in nanoseconds.
            return column.cast(pa.string())
    return column
