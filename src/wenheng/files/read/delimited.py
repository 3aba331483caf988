"""CSV and TSV. Arrow parses each regular block, and `dialect.parse` the first and the rest."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from wenheng.files import limits
from wenheng.files.column_choice import ColumnChoice
from wenheng.files.columns import Column
from wenheng.files.read.dialect import Dialect, find_dialect, parse
from wenheng.files.read.grid import table_of_arrow, table_of_rows
from wenheng.files.read.header import CODE_FENCE, is_blank, unnamed
from wenheng.files.read.source import Source

_QUOTE, _LINE_FEED = b'"\n'


def read_delimited(source: Source, usual: str, choice: ColumnChoice) -> Iterator[dict[str, Column]]:
    parser = _Parser(source, find_dialect(source.head, usual, choice), choice)
    pending: list[bytes] = []
    enough = 0
    for block in source.blocks():
        pending.append(block)
        size = sum(map(len, pending))
        limits.check_size(source.name, "a row (is a quote left open?)", size, limits.DOCUMENT_BYTES)
        if size >= enough:
            table, rest = parser.take(b"".join(pending), final=False)
            # A quote that stays open is tried again on twice the text, which keeps time linear.
            pending, enough = [rest], 2 * len(rest)
            yield table
    if rest := b"".join(pending):
        yield parser.take(rest, final=True)[0]


@dataclass
class _Parser:
    source: Source
    dialect: Dialect
    choice: ColumnChoice
    lines_done: int = 0

    def take(self, data: bytes, *, final: bool) -> tuple[dict[str, Column], bytes]:
        """The whole rows of `data`, and the bytes of an unfinished row."""
        taken = self._take_regular(data) if self.lines_done and not final else None
        table, rest = taken or self._take_any(data, final)
        self.lines_done += data.count(b"\n") - rest.count(b"\n")
        return table, rest

    def _take_any(self, data: bytes, final: bool) -> tuple[dict[str, Column], bytes]:
        delimiter, header, padded = self.dialect
        rows, lines, rest = parse(data.decode(), delimiter, final=final, padded=padded)
        start = 0 if self.lines_done else header.start
        width = len(header.names)
        for row, line in zip(rows[start:], lines[start:], strict=True):
            if len(row) > width:
                self._shorten(row, self.lines_done + line + 1)
            if padded:
                row[:] = map(str.strip, row)
        kept = [row for row in rows[start:] if row != CODE_FENCE]
        return table_of_rows(kept, header, ""), rest.encode()

    def _shorten(self, row: list[str], line: int) -> None:
        """Surplus cells come from delimiters typed into the text, if that is the last column."""
        delimiter, header, _ = self.dialect
        width = len(header.names)
        last = max((at for at, name in enumerate(header.names) if name != unnamed(at)), default=0)
        is_text = width > 0 and self.choice.knows_text(header.names[last])
        if is_text and not is_blank(row[last + 1 :]):
            end = last + 1 + len(row) - width
            row[last:end] = [delimiter.join(row[last:end])]
        elif is_blank(row[width:]):
            del row[width:]
        else:
            raise self.source.error(
                f"line {line} has {len(row)} cells, but the table has {width} columns; "
                f"put quotes around a cell that holds {delimiter!r}"
            )

    def _take_regular(self, data: bytes) -> tuple[dict[str, Column], bytes] | None:
        import pyarrow as pa
        from pyarrow import csv

        delimiter, header, padded = self.dialect
        if padded or not delimiter.isascii() or not header.names:
            return None
        if not (end := _well_quoted_end(data, ord(delimiter))):
            return None
        try:
            table = csv.read_csv(
                pa.py_buffer(data)[:end],
                csv.ReadOptions(use_threads=False, block_size=end + 1, column_names=header.names),
                csv.ParseOptions(delimiter=delimiter, newlines_in_values=True),
                csv.ConvertOptions(column_types=dict.fromkeys(header.names, pa.string())),
            )
        except pa.ArrowInvalid:
            return None
        return table_of_arrow(table, header), data[end:]


def _well_quoted_end(data: bytes, delimiter: int) -> int:
    """Where the last whole row ends; or 0 if a quote breaks the rules, as Arrow would drop it."""
    import numpy as np

    if _QUOTE not in data:
        return len(data)
    codes = np.frombuffer(data, np.uint8)
    quotes = np.flatnonzero(codes == _QUOTE)
    opening, closing = quotes[::2], quotes[1::2]
    outside: Any = np.concatenate([opening[opening > 0] - 1, closing[closing < len(data) - 1] + 1])
    beside = codes[outside]
    if not ((beside == delimiter) | (beside == _LINE_FEED) | (beside == _QUOTE)).all():
        return 0
    end = len(data)
    while (before := int(np.searchsorted(quotes, end))) % 2:
        end = data.rfind(b"\n", 0, int(quotes[before - 1])) + 1
    return end
