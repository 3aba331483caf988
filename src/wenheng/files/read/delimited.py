"""CSV and TSV. Arrow parses each regular block, and `dialect.parse` the first and the rest."""

import re
from collections.abc import Iterator

from wenheng.core.errors import InputError
from wenheng.files import limits
from wenheng.files.column_choice import ColumnChoice
from wenheng.files.columns import FORMULA_START, row_count, unnamed
from wenheng.files.read.dialect import find_dialect, parse
from wenheng.files.read.grid import OpenTable, RowBlock, block_of_arrow, block_of_rows
from wenheng.files.read.header import CODE_FENCE, is_blank
from wenheng.files.read.source import ROW_TOO_LARGE, Source

_QUOTE, _LINE_FEED = b'"\n'
_CELLS_PER_BYTE = 8
_GUARDED = f"^'({FORMULA_START})"
_ANY_GUARD = re.compile(f"'(?<!''){FORMULA_START}")


def read_delimited(source: Source, usual: str, choice: ColumnChoice) -> OpenTable:
    parser = _Parser(source, usual, choice)
    return OpenTable(source.name, parser.blocks(), parser.header)


def _unguarded(cell: str) -> str:
    """Without the `'` that keeps a spreadsheet from running it."""
    return cell[1:] if _ANY_GUARD.match(cell) else cell


class _Parser:
    def __init__(self, source: Source, usual: str, choice: ColumnChoice) -> None:
        self.source, self.choice = source, choice
        self.delimiter, header, self.padded, self.declared = find_dialect(
            source.head, usual, choice
        )
        self.header = header._replace(names=list(map(_unguarded, header.names)))
        self.lines_done = self.rows_done = 0

    def blocks(self) -> Iterator[RowBlock]:
        data, enough = b"", 0
        for block in self.source.blocks():
            self.source.check(
                len(data), limits.DOCUMENT_BYTES, ROW_TOO_LARGE, advice="look for an open quote"
            )
            data += block
            if len(data) >= enough:
                table, rest = self._take_regular(data) or self._take_any(data, final=False)
                self.lines_done += data.count(b"\n", 0, len(data) - len(rest))
                # A quote that stays open is tried again on twice the text, which keeps time linear.
                data, enough = rest, 2 * len(rest)
                yield table
        if data:
            yield self._take_any(data, final=True)[0]

    def _numbered(self, count: int) -> range:
        """The numbers of the next rows, as Excel shows them."""
        first = self.rows_done + 1 - self.declared
        self.rows_done += count
        return range(first, first + count)

    def _take_any(self, data: bytes, final: bool) -> tuple[RowBlock, bytes]:
        """The whole rows of `data`, and the bytes of an unfinished row."""
        delimiter, header, padded = self.delimiter, self.header, self.padded
        self.source.check_values(data, delimiter.encode()[-1:])
        text = self.source.decoded(data, self.lines_done)
        rows, rest = parse(text, delimiter, final=final, padded=padded)
        start = max(header.start - self.rows_done, 0)
        width = len(header.names)
        for at, row in enumerate(rows[start:], start):
            if len(row) > width and not self._shorten(row):
                line = self.lines_done + at + 1 + "".join(map("".join, rows[:at])).count("\n")
                raise InputError(
                    "line {line} has {cells} cells, but the table has {width} columns; "
                    "put quotes around a cell that holds {delimiter!r}",
                    line=line,
                    cells=len(row),
                    width=width,
                    delimiter=delimiter,
                )
            if padded:
                row[:] = map(str.strip, row)
            if row == CODE_FENCE:
                row.clear()
        if _ANY_GUARD.search(text):
            rows = [list(map(_unguarded, row)) for row in rows]
        self.source.note_records(sum(map(any, rows)), width)
        numbers = self._numbered(len(rows))
        return block_of_rows(rows[start:], numbers[start:], header, ""), rest.encode()

    def _shorten(self, row: list[str]) -> bool:
        """Surplus cells come from delimiters typed into the text, if that is the last column."""
        header = self.header
        width = len(header.names)
        last = max((at for at, name in enumerate(header.names) if name != unnamed(at)), default=0)
        is_text = width > 0 and self.choice.knows_text(header.names[last])
        if is_text and not is_blank(row[last + 1 :]):
            end = last + 1 + len(row) - width
            row[last:end] = [self.delimiter.join(row[last:end])]
        elif is_blank(row[width:]):
            del row[width:]
        return len(row) == width

    def _take_regular(self, data: bytes) -> tuple[RowBlock, bytes] | None:
        delimiter, header = self.delimiter, self.header
        before_rows = self.rows_done < max(header.start, 1) or not header.names
        if before_rows or self.padded or not delimiter.isascii():
            return None

        import pyarrow as pa
        import pyarrow.compute as pc
        from pyarrow import csv

        width = len(header.names)  # Arrow gives even a blank line this many cells.
        if width > _CELLS_PER_BYTE and data.count(b"\n") * width > _CELLS_PER_BYTE * len(data):
            return None
        if not (end := _well_quoted_end(data, ord(delimiter))):
            return None
        try:
            table = csv.read_csv(
                pa.py_buffer(data)[:end],
                csv.ReadOptions(use_threads=False, block_size=end + 1, column_names=header.names),
                csv.ParseOptions(
                    delimiter=delimiter, newlines_in_values=True, ignore_empty_lines=False
                ),
                csv.ConvertOptions(column_types=dict.fromkeys(header.names, pa.string())),
            )
        except pa.ArrowInvalid:
            return None
        columns = [column.combine_chunks() for column in table.columns]
        may_join_rows = delimiter == "\t" and _QUOTE in data
        if may_join_rows and any(pc.match_substring(c, "\t").true_count for c in columns):
            return None
        for place, column in enumerate(columns):
            if b"'" in data and pc.starts_with(column, "'").true_count:
                columns[place] = pc.replace_substring_regex(column, _GUARDED, r"\1")
        block = block_of_arrow(columns, self._numbered(len(table)), header)
        self.source.note_records(row_count(block.columns), len(columns))
        return block, data[end:]


def _well_quoted_end(data: bytes, delimiter: int) -> int:
    """Where the last whole row ends; or 0 if a quote breaks the rules, as Arrow would drop it."""
    import numpy as np

    if _QUOTE not in data:
        return len(data)
    codes = np.frombuffer(data, np.uint8)
    quotes = np.flatnonzero(codes == _QUOTE)
    opening, closing = quotes[::2], quotes[1::2]
    outside = np.concatenate([opening[opening > 0] - 1, closing[closing < len(data) - 1] + 1])
    beside = codes[outside]
    if not ((beside == delimiter) | (beside == _LINE_FEED) | (beside == _QUOTE)).all():
        return 0
    end = len(data)
    while (before := int(np.searchsorted(quotes, end))) % 2:
        end = data.rfind(b"\n", 0, int(quotes[before - 1])) + 1
    return end
