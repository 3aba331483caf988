"""Excel workbooks. XlsxWriter makes an empty one, and the rows are put into it.

Its own calls for each cell would take most of the time of a task that ends in a workbook.
"""

import io
import re
import tempfile
from collections.abc import Collection, Iterable, Iterator
from contextlib import ExitStack, closing
from itertools import islice
from pathlib import Path
from typing import IO, Any, NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile

import xlsxwriter
from xlsxwriter.utility import xl_range

from wenheng.core.errors import InputError
from wenheng.files.columns import Table, cell_text, free_name, part_name, row_count, values
from wenheng.files.read.spool import Spool
from wenheng.files.write.sheet_xml import CellStyles, rows_xml

# Excel's own limits. A cell's is in UTF-16 units.
SHEET_ROWS = 1_048_576
SHEET_COLUMNS = 16_384
CELL_LENGTH = 32_767
_BUTTON_WIDTH = 2
_QUICK_COMPRESSION = 2
_AROUND_ROWS = re.compile(
    rb'(.*<dimension ref=")[^"]*(.*<sheetData>)(.*)(</sheetData>.*)', re.DOTALL
)


class Worksheet(NamedTuple):
    """A table in parts, and the names of its columns that show as percentages."""

    name: str | None
    tables: Iterable[Table]
    percentages: Collection[str] = ()
    filters: bool = False  # A button on each heading, to sort and filter by.
    wraps: bool = False  # Long texts take several lines.


def write_workbook(tables: Iterable[Table], out: IO[bytes]) -> None:
    """One table, which comes in parts."""
    write_sheets([Worksheet(None, tables)], out)


class _Filling(NamedTuple):
    """What one sheet will hold: the next `length` of `rows`."""

    source: Worksheet
    widths: dict[str, int]
    rows: Iterator[tuple[Any, ...]]
    length: int


def write_sheets(sheets: Iterable[Worksheet], out: IO[bytes]) -> None:
    """Rows past a sheet's limit continue in a new sheet; text past a cell's, in a new column."""
    with ExitStack() as stack:
        fillings = [
            filling
            for sheet in sheets
            for filling in _fillings(sheet, stack.enter_context(closing(Spool())))
        ]
        by_file = {f"xl/worksheets/sheet{n}.xml": each for n, each in enumerate(fillings, 1)}
        # A ZIP entry's layout depends on its size, so a sheet is a file first.
        filled = Path(stack.enter_context(tempfile.TemporaryDirectory()), "sheet.xml")
        empty = ZipFile(_empty_workbook(fillings))
        book = stack.enter_context(ZipFile(out, "w", ZIP_DEFLATED, True, _QUICK_COMPRESSION))
        for name in empty.namelist():
            if name in by_file:
                with filled.open("wb") as file:
                    file.writelines(_sheet_xml(empty.read(name), by_file[name]))
                book.write(filled, name)
            else:
                book.writestr(name, empty.read(name))


def _fillings(sheet: Worksheet, spool: Spool) -> Iterator[_Filling]:
    """The header comes first, but is known last, so the rows wait in `spool`."""
    widths: dict[str, int] = {}
    count = 0
    for table in map(_within_cells, sheet.tables):
        for name, cells in table.items():
            if name not in widths:
                widths[name] = _width([name, *cells[:100]])
        spool.add(table)
        count += row_count(table)
    if len(widths) > SHEET_COLUMNS:
        raise InputError("a sheet holds at most {count:,} columns; write .csv", count=SHEET_COLUMNS)
    rows, most = _rows(spool, list(widths)), SHEET_ROWS - 1
    for start in range(0, count or 1, most):
        yield _Filling(sheet, widths, rows, min(count - start, most))


def _within_cells(table: Table) -> dict[str, list[Any]]:
    fitted = {}
    for name, column in table.items():
        cells = [cell_text(c) if isinstance(c, (list, dict, bytes)) else c for c in values(column)]
        fitted[name] = cells
        for row, cell in enumerate(cells):
            if isinstance(cell, str) and len(cell) > CELL_LENGTH // 2:
                cells[row], *rest = _fitted(cell)
                for number, piece in enumerate(rest, 2):
                    fitted.setdefault(part_name(name, number), [None] * len(cells))[row] = piece
    return fitted


def _fitted(text: str) -> list[str]:
    """In pieces that each fit a cell."""
    step = CELL_LENGTH if max(text, default="") <= "\uffff" else CELL_LENGTH // 2
    return [text[start : start + step] for start in range(0, len(text) or 1, step)]


def _width(cells: list[Any]) -> int:
    longest = max(len(cell_text(cell)[:60].encode("gb18030", "replace")) for cell in cells)
    return min(60, max(8, longest + 2))


def _rows(tables: Iterable[Table], names: list[str]) -> Iterator[tuple[Any, ...]]:
    for table in tables:
        blank = [None] * row_count(table)
        yield from zip(*(table.get(name, blank) for name in names), strict=True)


def _empty_workbook(fillings: list[_Filling]) -> IO[bytes]:
    """Each sheet is laid out, and holds one blank cell in each of its `CellStyles`."""
    with xlsxwriter.Workbook(made := io.BytesIO(), {"in_memory": True}) as book:
        for source, widths, _, length in fillings:
            sheet = book.add_worksheet(source.name and free_name(source.name, book.sheetnames))
            formats = CellStyles(*map(book.add_format, _formats(source)))
            for place, each in enumerate(formats):
                sheet.write_blank(0, place, None, each)
            for place, width in enumerate(widths.values()):
                wide = width + _BUTTON_WIDTH * source.filters
                sheet.set_column(place, place, wide, formats.plain)
            sheet.freeze_panes(1, 0)
            if source.filters:
                sheet.autofilter(0, 0, length, len(widths) - 1)
    return made


def _formats(source: Worksheet) -> CellStyles:
    layout = {"text_wrap": True, "valign": "top"} if source.wraps else {}
    # Without filters it is a page to read, whose numbers stand under its sentences.
    is_page = source.wraps and not source.filters
    return CellStyles(
        heading={"bold": True},
        plain=layout | ({"align": "left"} if is_page else {}),
        number=layout | {"num_format": "0.0%"},
        date=layout | {"num_format": "yyyy-mm-dd"},
        time=layout | {"num_format": "yyyy-mm-dd hh:mm:ss"},
    )


def _sheet_xml(empty: bytes, filling: _Filling) -> Iterator[bytes]:
    source, widths, rows, length = filling
    _, opening, layout, blanks, ending, _ = _AROUND_ROWS.split(empty)
    styles = CellStyles(*re.findall(r'<c [^>]*s="(\d+)"', blanks.decode()))
    yield opening + xl_range(0, 0, length, max(len(widths) - 1, 0)).encode() + layout
    is_share = [name in source.percentages for name in widths]
    headings = [_fitted(str(name))[0] for name in widths]
    yield from rows_xml(headings, islice(rows, length), styles, is_share)
    yield ending
