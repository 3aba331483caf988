"""Rows of cells under a header become columns. CSV files and sheets share this."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import compress, zip_longest
from typing import Any, NamedTuple

from wenheng.files.columns import Column, free_name, is_arrow, text_cells, unnamed
from wenheng.files.read.header import Header, Rows, is_blank

_TOTALS = re.compile(r"\s*(?:[合总總共]\s*[计計]|(?:grand )?totals?)\s*[:：]?\s*", re.IGNORECASE)


class RowBlock(NamedTuple):
    """Some rows, with the numbers that Excel shows for them. JSON and Parquet have none."""

    columns: dict[str, Column]
    numbers: Sequence[int] | None = None


class OpenTable(NamedTuple):
    """A file's or a sheet's rows. `name` is for ids and messages.

    Of a workbook, `sheets` names them all, and `uncomputed` has the row of a formula with no
    stored value, by column.
    """

    name: str
    blocks: Iterable[RowBlock]
    header: Header | None = None
    sheet: str = ""
    sheets: Sequence[str] = ()
    unread_sheets: Sequence[str] = ()
    uncomputed: Mapping[str, int] = {}


def block_of_rows(
    rows: Rows, numbers: Iterable[int], header: Header, filler: str | None
) -> RowBlock:
    """Without blank rows, or the header again where files were joined. Short rows are filled."""
    wanted = [not is_blank(row) and row != header.cells for row in rows]
    columns = list(map(list, zip_longest(*compress(rows, wanted), fillvalue=filler)))
    kept = list(compress(numbers, wanted))
    columns += ([filler] * len(kept) for _ in header.names[len(columns) :])
    return RowBlock(name_columns(columns, header), kept)


def block_of_arrow(columns: list[Column], numbers: Sequence[int], header: Header) -> RowBlock:
    """The same for Arrow columns of strings."""
    import pyarrow.compute as pc

    unwanted = _all(map(_blank_cells, columns))
    if header.cells:
        unwanted = pc.or_(unwanted, _all(map(pc.equal, columns, header.cells)))
    if unwanted.true_count:
        wanted = pc.invert(unwanted)
        columns = [column.filter(wanted) for column in columns]
        numbers = list(compress(numbers, wanted.to_pylist()))
    return RowBlock(name_columns(columns, header), numbers)


def _all(masks: Iterator[Any]) -> Any:
    """The rows that are true in every mask. The first column most often settles it."""
    import pyarrow.compute as pc

    rows = next(masks)
    while rows.true_count and (mask := next(masks, None)) is not None:
        rows = pc.and_(rows, mask)
    return rows


def name_columns(columns: Sequence[Column], header: Header) -> dict[str, Column]:
    """A column with neither a name nor a value is only the margin of a sheet, and is dropped."""
    table: dict[str, Column] = {}
    for place, column in enumerate(columns):
        name = header.names[place] if place < len(header.names) else unnamed(place)
        if name != unnamed(place) or not _is_empty(column):
            table[free_name(name, table)] = column
    return table


def without_totals(table: dict[str, Column], text_columns: Sequence[str]) -> dict[str, Column]:
    """A last row that starts with 合计 or Total, and has no text, is no record."""
    last = {name: "".join(text_cells(column[-1:])) for name, column in table.items()}
    first = next(filter(str.strip, last.values()), "")
    if _TOTALS.fullmatch(first) and is_blank(list(map(last.get, text_columns))):
        return {name: column[:-1] for name, column in table.items()}
    return table


def _is_empty(column: Column) -> bool:
    return _blank_cells(column).false_count == 0 if is_arrow(column) else is_blank(column)


def _blank_cells(column: Any) -> Any:
    import pyarrow.compute as pc

    return pc.or_(pc.equal(pc.binary_length(column), 0), pc.utf8_is_space(column))
