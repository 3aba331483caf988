"""Parquet, a few rows at a time."""

from collections.abc import Iterator

import pyarrow as pa
from pyarrow import parquet

from wenheng.files.columns import Column, free_name
from wenheng.files.read.source import BLOCK_BYTES, Source

_MAX_ROWS = 8192


def read_parquet(source: Source) -> Iterator[dict[str, Column]]:
    with source.parsing("Parquet"):
        file = parquet.ParquetFile(source.whole, buffer_size=BLOCK_BYTES, pre_buffer=False)
        about = file.metadata
        size = sum(about.row_group(group).total_byte_size for group in range(about.num_row_groups))
        source.note_unpacked(size)
        unpacked = 0
        rows = min(_MAX_ROWS, 1 + BLOCK_BYTES * about.num_rows // max(size, 1))
        if not about.num_rows:
            yield {name: [] for name in file.schema_arrow.names}
        for batch in file.iter_batches(rows, use_threads=False):
            table: dict[str, Column] = {}
            for name, column in zip(batch.schema.names, batch.columns, strict=True):
                table[free_name(name, table)] = _plain(column)
            unpacked += sum(column.nbytes for column in table.values())
            source.note_unpacked(unpacked)
            source.bytes_read = source.whole.tell()
            yield table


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
